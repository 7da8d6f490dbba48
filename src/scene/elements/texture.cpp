#include "scene/elements/texture.h"

#include <limits>

#include <fmt/format.h>
#include "base/math/bits.h"
#include "scene/common/limits.h"

namespace twinray {
namespace {

template <typename Sample>
Vec2 range_of_alpha(const Texels& texels, Sample opaque) {
  Sample least = opaque;
  Sample greatest = 0;
  for (size_t byte = 3 * sizeof(Sample); byte < texels.bytes.size(); byte += 4 * sizeof(Sample)) {
    Sample alpha{};
    std::memcpy(&alpha, &texels.bytes[byte], sizeof(Sample));
    least = std::min(least, alpha);
    greatest = std::max(greatest, alpha);
  }
  return Vec2(least, greatest) / static_cast<float>(opaque);
}

Vec2 range_of_alpha(const Texels& texels) {
  if (texels.channels != 4) return Vec2(1);
  if (texels.depth == TexelDepth::byte) return range_of_alpha<uint8_t>(texels, UINT8_MAX);
  if (texels.depth == TexelDepth::word) return range_of_alpha<uint16_t>(texels, UINT16_MAX);
  return range_of_alpha(texels, 1.0f);
}

}  // namespace

TextureImage::TextureImage(std::string name, std::string file_bytes, std::filesystem::path path)
    : TextureImage(std::move(name), std::move(path), Undecoded{}) {
  decode(std::move(file_bytes));
}

TextureImage::TextureImage(Texels texels, bool is_opaque)
    : texels_(std::move(texels)), alpha_range_(is_opaque ? Vec2(1) : range_of_alpha(texels_)) {}

void TextureImage::decode(std::string file_bytes) {
  file_bytes_ = std::move(file_bytes);
  texels_ = decode_texels(file_bytes_);
  alpha_range_ = range_of_alpha(texels_);
}

Vec2 TextureImage::alpha_range() const {
  Vec2 range = tiles_.empty() ? alpha_range_ : Vec2(1, 0);
  for (const auto& [number, tile] : tiles_)
    range = {min(range.x, tile->alpha_range_.x), max(range.y, tile->alpha_range_.y)};
  return range;
}

bool Texture::any_node(const std::function<bool(const Texture&)>& test) const {
  const auto in = [&](const auto& operand) { return operand.texture && operand.texture->any_node(test); };
  return test(*this) || (vector && vector->any_node(test)) || (math && (in(math->a) || in(math->b))) ||
         (mix && (in(mix->first) || in(mix->second) || in(mix->amount)));
}

std::optional<FieldProblem> Texture::find_conflict() const {
  uint32_t nodes = 0;
  if (!any_node([&](const Texture& /*node*/) { return ++nodes > limits::texture_nodes; })) return std::nullopt;
  return FieldProblem{math ? "math" : (mix ? "mix" : "vector"),
                      fmt::format("is over the limit of {} nodes", limits::texture_nodes)};
}

}  // namespace twinray
