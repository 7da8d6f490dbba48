#include <fmt/format.h>

#include "app/library/state.h"
#include "scene/io/edit.h"
#include "scene/io/importer/file_cache.h"

namespace twinray::v1 {
namespace {

std::shared_ptr<const Texture::State> state_of(SharedImage image) {
  const uint64_t repaired = image->texels().repaired;
  Texture::State state{std::move(image)};
  if (repaired > 0)
    state.warnings.push_back(
        fmt::format("{} of the texture's texels are NaN, negative or vast, and were clamped", repaired));
  return std::make_shared<const Texture::State>(std::move(state));
}

template <typename Sample>
std::shared_ptr<const Texture::State> state_of(std::span<const Sample> samples, const TextureShape& shape,
                                               TexelDepth depth) {
  check_processor();
  const auto [width, height, channels] = shape;
  if (channels < 1 || channels > 4) throw InputError(fmt::format("a texture has 1 to 4 channels, not {}", channels));
  if (samples.size() / channels != size_t{width} * height || samples.size() % channels != 0)
    throw InputError(fmt::format("{} samples do not make a texture of {}x{} with {} channels", samples.size(), width,
                                 height, channels));
  return with_public_errors([&] {
    return state_of(std::make_shared<const TextureImage>(
        texels_from(shape.width, shape.height, shape.channels, depth, samples.data()), shape.channels % 2 == 1));
  });
}

}  // namespace

Texture::Texture(const std::filesystem::path& path) {
  check_processor();
  State state;
  state.image = with_public_errors([&] { return load_image(path, state.warnings); });
  state_ = std::make_shared<const State>(std::move(state));
}

Texture::Texture(std::span<const uint8_t> samples, const TextureShape& shape)
    : state_(state_of(samples, shape, TexelDepth::byte)) {}

Texture::Texture(std::span<const uint16_t> samples, const TextureShape& shape)
    : state_(state_of(samples, shape, TexelDepth::word)) {}

Texture::Texture(std::span<const float> samples, const TextureShape& shape)
    : state_(state_of(samples, shape, TexelDepth::real)) {}

Texture Texture::from_bytes(std::string bytes) {
  check_processor();
  return Texture(
      with_public_errors([&] { return state_of(std::make_shared<const TextureImage>("", std::move(bytes))); }));
}

std::string Texture::to_bytes() const {
  const TextureImage& image = *state_->image;
  return image.file_bytes().empty() ? encode_texels(image.texels()) : std::string(image.file_bytes());
}

uint32_t Texture::width() const { return state_->image->texels().width; }

uint32_t Texture::height() const { return state_->image->texels().height; }

std::vector<std::string> Texture::warnings() const { return state_->warnings; }

void set_file_cache_size(uint64_t bytes) {
  check_processor();
  io::FileCache::shared().set_limit(bytes);
}

}  // namespace twinray::v1
