#include "base/image/color/ocio.h"

#include "base/error.h"

#ifdef TWINRAY_HAS_OCIO

#include <OpenColorIO/OpenColorIO.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "base/in_quotes.h"

namespace twinray {
namespace {

namespace ocio = OCIO_NAMESPACE;

/// Throws InputError unless the name is among name_at(0) to name_at(count - 1).
void require_name(std::string_view kind, const std::string& name, int count, auto name_at) {
  std::vector<std::string> names(count);
  for (int index = 0; index < count; ++index) names[index] = name_at(index);
  if (std::ranges::count(names, name) > 0) return;
  std::ranges::transform(names, names.begin(), [](const std::string& each) { return in_quotes(each); });
  throw InputError(fmt::format("the OpenColorIO configuration has no {} {}; it has {}", kind, in_quotes(name),
                               names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

/// Finds linear Rec. 709 by its names in the ACES configurations and in Blender's. A configuration that has none of
/// them, as Blender's had before 4.0, is taken to work in it.
const char* working_space_in(const ocio::Config& config) {
  for (const char* name : {"lin_rec709_scene", "lin_rec709", "lin_srgb", "Linear Rec.709 (sRGB)", "Linear Rec.709",
                           "Utility - Linear - sRGB"}) {
    if (config.getColorSpace(name)) return name;
  }
  return ocio::ROLE_SCENE_LINEAR;
}

ocio::ConstCPUProcessorRcPtr make_processor(const std::string& file, const Display& display) try {
  const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(file.c_str());
  const std::string screen = display.ocio_display.empty() ? config->getDefaultDisplay() : display.ocio_display;
  require_name("display", screen, config->getNumDisplays(), [&](int index) { return config->getDisplay(index); });
  const std::string view = display.ocio_view.empty() ? config->getDefaultView(screen.c_str()) : display.ocio_view;
  require_name("view", view, config->getNumViews(screen.c_str()),
               [&](int index) { return config->getView(screen.c_str(), index); });

  const auto transform = ocio::DisplayViewTransform::Create();
  transform->setSrc(working_space_in(*config));
  transform->setDisplay(screen.c_str());
  transform->setView(view.c_str());
  const auto pipeline = ocio::LegacyViewingPipeline::Create();
  pipeline->setDisplayViewTransform(transform);
  if (!display.ocio_look.empty()) {
    require_name("look", display.ocio_look, config->getNumLooks(),
                 [&](int index) { return config->getLookNameByIndex(index); });
    pipeline->setLooksOverrideEnabled(true);
    pipeline->setLooksOverride(display.ocio_look.c_str());
  }
  return pipeline->getProcessor(config)->getDefaultCPUProcessor();
} catch (const ocio::Exception& error) {
  throw InputError(fmt::format("OpenColorIO: {}", error.what()));
}

}  // namespace

std::function<Rgb(Rgb)> make_ocio_view(const Display& display) {
  const char* const from_environment = std::getenv("OCIO");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  const std::string file =
      display.ocio_config.empty() && from_environment != nullptr ? from_environment : display.ocio_config;
  if (file.empty()) throw InputError("an OpenColorIO view needs a configuration; set OCIO, or give --ocio-config");

  // Reading a configuration and its tables takes longer than a small image does.
  static std::mutex mutex;
  static std::map<std::array<std::string, 4>, ocio::ConstCPUProcessorRcPtr> processors;
  const std::scoped_lock lock(mutex);
  ocio::ConstCPUProcessorRcPtr& processor =
      processors[{file, display.ocio_display, display.ocio_view, display.ocio_look}];
  if (!processor) processor = make_processor(file, display);
  return [processor](Rgb color) {
    processor->applyRGB(&color.x);
    return color;
  };
}

}  // namespace twinray

#else

namespace twinray {

std::function<Rgb(Rgb)> make_ocio_view(const Display& /*display*/) {
  throw InputError("this build has no OpenColorIO; install version 2 and build again");
}

}  // namespace twinray

#endif
