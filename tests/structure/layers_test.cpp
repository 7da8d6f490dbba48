#include <gmock/gmock.h>

#include <algorithm>

#include "structure/sources.h"
#include "support/files.h"

namespace twinray {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Layer {
  std::string_view folder;
  std::vector<std::string_view> may_include;  ///< Besides itself.
};

/// A file belongs to the first of these that holds it.
const std::vector<Layer> layers{
    {"base/math/", {}},
    {"base/", {}},
    {"scene/", {"base/"}},
    {"render/kernel/", {"base/math/"}},
    {"render/", {"base/", "scene/", "embedded/"}},
    {"cuda/", {"base/", "scene/", "render/"}},
    {"app/api/include/", {}},
    {"app/python/", {}},
    {"app/api/", {"base/", "scene/", "render/", "cuda/"}},
    {"app/", {"base/", "scene/", "render/", "cuda/", "embedded/"}},
};

const Layer* layer_of(std::string_view file) {
  const auto layer = std::ranges::find_if(layers, [&](const Layer& each) { return file.starts_with(each.folder); });
  return layer == layers.end() ? nullptr : &*layer;
}

/// The project's header that the line includes, if it includes one.
std::optional<std::string> included_header(std::string line) {
  std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
  constexpr std::string_view directive = "#include";
  if (!line.starts_with(directive)) return std::nullopt;
  const size_t start = directive.size() + 1;
  const std::filesystem::path header = line.substr(start, line.find_first_of("\">", start) - start);

  // Angle brackets do not hide one of ours; <cuda/atomic> and the like are NVIDIA's, and have no extension.
  const bool is_ours =
      line[directive.size()] == '"' || (layer_of(header.string()) != nullptr && header.has_extension());
  return is_ours ? std::optional(header.lexically_normal().string()) : std::nullopt;
}

std::vector<std::string> keeps_to_layers(const std::string& file, const std::string& line) {
  const std::optional<std::string> header = included_header(line);
  if (!header) return {};
  const Layer* layer = layer_of(file);
  if (layer == nullptr) return {"is in no layer"};
  const auto holds_header = [&](std::string_view folder) { return header->starts_with(folder); };
  if (holds_header(layer->folder) || std::ranges::any_of(layer->may_include, holds_header)) return {};
  return {"may not include " + *header};
}

std::vector<std::string> plant_include(const std::string& file, const std::string& line) {
  const test::TemporaryFolder folder;
  folder.write(file, "#pragma once\n" + line + "\n");
  return test::check_sources(folder.path(), keeps_to_layers).violations;
}

TEST(Layers, EverySourceIncludesOnlyWhatItsLayerMay) {
  const test::Findings findings = test::check_sources(test::source_folder() / "src", keeps_to_layers);
  EXPECT_GT(findings.files_read, 50);
  EXPECT_THAT(findings.violations, IsEmpty());
}

TEST(Layers, PlantedViolationsAreFound) {
  for (const auto& [file, header] : {std::pair{"base/a.cpp", "scene/graph/scene.h"},
                                     {"base/math/a.h", "base/error.h"},
                                     {"scene/io/a.cpp", "render/device/film.h"},
                                     {"render/a.h", "cuda/buffer.h"},
                                     {"render/kernel/a.h", "scene/graph/scene.h"},
                                     {"render/kernel/a.h", "render/device/film.h"},
                                     {"render/kernel/a.h", "base/error.h"},
                                     {"cuda/a.cu", "app/session/renderer/renderer.h"},
                                     {"app/api/a.cpp", "app/cli/commands.h"},
                                     {"scene/a.cpp", "../render/device/film.h"}}) {
    EXPECT_THAT(plant_include(file, fmt::format("#include \"{}\"", header)),
                ElementsAre(fmt::format("{}:2: may not include {}", file, header)));
  }
  EXPECT_THAT(plant_include("base/a.h", " # include <scene/graph/scene.h>"),
              ElementsAre("base/a.h:2: may not include scene/graph/scene.h"));
  EXPECT_THAT(plant_include("base/a.h", "#include \"base/../app/b.h\""),
              ElementsAre("base/a.h:2: may not include app/b.h"));
  EXPECT_THAT(plant_include("extra/a.h", "#include \"base/error.h\""), ElementsAre("extra/a.h:2: is in no layer"));
}

TEST(Layers, LawfulIncludesPass) {
  EXPECT_THAT(plant_include("render/kernel/a.h", "#include \"base/math/vector.h\"\n#include <cuda/atomic>"), IsEmpty());
  EXPECT_THAT(
      plant_include("render/a.cpp", "#include \"render/kernel/integrator/path.h\"\n#include \"scene/graph/scene.h\""),
      IsEmpty());
}

}  // namespace
}  // namespace twinray
