#include "app/library/passes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "app/session/output/aov_files.h"
#include "app/session/output/metadata.h"
#include "app/session/setup/open_scene.h"
#include "app/session/setup/values.h"
#include "base/image/picture.h"
#include "base/in_quotes.h"
#include "base/lowercase.h"
#include "cuda/gpu_backend.h"

namespace twinray::v1 {
namespace {

/// The values of Pass go on from here in the order of the AOV table, so a new AOV needs no change in the library.
constexpr size_t first_aov = static_cast<size_t>(Pass::alpha);

constexpr bool is_in_table_order(Pass pass, std::string_view name) {
  return names_of(Aov{})[static_cast<size_t>(pass) - first_aov] == name;
}
static_assert(is_in_table_order(Pass::alpha, "alpha") && is_in_table_order(Pass::crypto_material, "crypto_material"),
              "add new AOVs at the end of the table, since the values of Pass are part of the ABI");

}  // namespace

std::vector<std::string_view> pass_names() {
  std::vector<std::string_view> names{"color", "denoised"};
  std::ranges::copy(names_of(Aov{}), std::back_inserter(names));
  return names;
}

Pass pass_named(std::string_view name) {
  const std::vector<std::string_view> names = pass_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw InputError(fmt::format("unknown pass {}; there are {}", in_quotes(name), fmt::join(names, ", ")));
  return static_cast<Pass>(found - names.begin());
}

PassChoice::PassChoice(Pass pass, Denoiser choice) {
  const auto index = static_cast<size_t>(pass);
  if (index >= first_aov + names_of(Aov{}).size()) throw InputError("there is no such pass");
  if (choice > Denoiser::oidn) throw InputError("there is no such denoiser");
  if (choice != Denoiser::builtin && pass != Pass::denoised)
    throw InputError("a denoiser applies only to the pass denoised");
  if (index >= first_aov) aov = static_cast<Aov>(index - first_aov);
  if (pass == Pass::denoised)
    denoiser = choice == Denoiser::oidn ? twinray::Denoiser::oidn : twinray::Denoiser::builtin;
  require_denoiser(denoiser);
}

Image PassChoice::allocate(uint32_t width, uint32_t height, const kernel::FilmLayers& layers,
                           std::optional<uint32_t> gpu, size_t views) const {
  Image image{.width = width,
              .height = height,
              .channels = aov ? slice_of(*aov, layers).channels : 3,
              .holds_integers = aov && is_integer(*aov),
              .gpu = gpu,
              .views = static_cast<uint32_t>(views)};
  image.data =
      gpu ? cuda::allocate(*gpu, image.size() * sizeof(float)) : std::make_shared_for_overwrite<float[]>(image.size());
  return image;
}

void PassChoice::copy(const twinray::Renderer& renderer, const twinray::Scene& scene, std::span<uint32_t> words) const {
  if (aov) return renderer.copy_aov_to(scene, *aov, words);
  const std::span pixels(reinterpret_cast<Rgb*>(words.data()), words.size() / 3);
  denoiser ? renderer.copy_denoised_to(pixels) : renderer.copy_image_to(pixels);
}

void PassChoice::require_color() const {
  if (aov) throw InputError("only color and denoised are pictures; read() gives the values of a pass");
}

ImageFileRequest::ImageFileRequest(std::filesystem::path file, Pass shown, const std::vector<Pass>& further,
                                   Denoiser denoiser)
    : path(std::move(file)), pass(shown, denoiser) {
  for (const Pass layer : further) {
    const std::optional<Aov> aov = PassChoice(layer, Denoiser::builtin).aov;
    if (!aov) throw InputError("color and denoised are pictures, and cannot be layers");
    if (std::ranges::count(layers, *aov) == 0) layers.push_back(*aov);
  }
  const std::string extension = lowercase_extension(path);
  if (!layers.empty() && extension != ".exr") throw InputError(path.string() + ": only an .exr can hold layers");
  if (pass.aov) check_aov_format(path, *pass.aov);
}

std::vector<Aov> ImageFileRequest::aovs() const {
  std::vector<Aov> all = layers;
  if (pass.aov) all.push_back(*pass.aov);
  return all;
}

void ImageFileRequest::write(const twinray::Image& color, const std::optional<twinray::Image>& noisy,
                             const AovImages& images, const Display& display, const ImageEncoding& encoding,
                             ImageMetadata metadata, std::optional<CropWindow> crop) const {
  check_encoding(encoding, aovs());
  erase_unused_manifests(metadata, aovs());
  const FileLayout layout = layout_of(encoding, layers, images, noisy, crop);
  if (pass.aov) {
    write_aov(path, *pass.aov, images, color, {metadata, layout});
  } else {
    write_image(path, color, display, metadata, layout);
  }
}

Image copy_of(const PassChoice& pass, const twinray::Image& color, const AovImages& images,
              const kernel::FilmLayers& layers) {
  const Image image = pass.allocate(color.width(), color.height(), layers);
  const void* const values =
      pass.aov ? static_cast<const void*>(images.plane(slice_of(*pass.aov)).get()) : color.pixels().data();
  std::memcpy(image.data.get(), values, image.size() * sizeof(float));
  return image;
}

Picture to_picture(const twinray::Image& color, const Display& display) {
  Texels texels = picture_of(color, display);
  return {texels.width, texels.height, texels.channels, std::move(texels.bytes)};
}

Display with_overrides(Display display, std::optional<float> exposure, const std::optional<std::string>& tone_curve,
                       std::optional<float> gamma) {
  SceneOptions options{.exposure = exposure, .gamma = gamma};
  if (tone_curve)
    options.tone_curve =
        with_error_context("tone_curve", [&] { return parse_field(*tone_curve, &Display::tone_curve); });
  apply_display(options, display);
  if (const auto problem = find_problem(display)) throw InputError(problem->describe());
  return display;
}

}  // namespace twinray::v1
