#include "render/flatten/shading/texture_store.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"
#include "base/image/color/srgb.h"
#include "scene/common/limits.h"

namespace twinray {
namespace {

bool is_srgb(const Texture& texture, const Texels& texels, TextureUse use) {
  return texels.depth != TexelDepth::real &&
         (texture.encoding == Encoding::automatic ? use == TextureUse::color : texture.encoding == Encoding::srgb);
}

kernel::Texture::Channel channel_of(const Texture& texture, TextureUse use) {
  using FlatChannel = kernel::Texture::Channel;
  switch (texture.channel) {
    case Channel::red: return FlatChannel::red;
    case Channel::green: return FlatChannel::green;
    case Channel::blue: return FlatChannel::blue;
    case Channel::alpha: return FlatChannel::alpha;
    case Channel::luminance: return FlatChannel::grey;
    case Channel::alpha_or_mean:
      if (!texture.image || !texture.image->has_transparency()) return FlatChannel::mean;
      return is_srgb(texture, texture.image->texels(), use) ? FlatChannel::srgb_alpha : FlatChannel::alpha;
    case Channel::automatic: break;
  }
  if (use == TextureUse::opacity && (texture.vertex_color || (texture.image && texture.image->has_transparency())))
    return FlatChannel::alpha;
  return use == TextureUse::color || use == TextureUse::vector ? FlatChannel::color : FlatChannel::grey;
}

kernel::Wrap flatten_wrap(Wrap wrap) {
  if (wrap == Wrap::repeat) return kernel::Wrap::repeat;
  return wrap == Wrap::mirror ? kernel::Wrap::mirror : kernel::Wrap::clamp;
}

/// Describes an image for the kernels. commit() fills in `first_word` later, once the texels are stored.
kernel::ImageTexture flatten_image(const SharedImage& image, const Texture& texture, TextureUse use) {
  if (!image) return {};
  const Texels& texels = image->texels();
  const bool is_tile = image != texture.image;
  return {.width = texels.width,
          .height = texels.height,
          .channels = static_cast<uint8_t>(texels.channels),
          .channel_bytes = static_cast<uint8_t>(texels.bytes.size() / texels.channels / texels.width / texels.height),
          .wrap_u = flatten_wrap(is_tile ? Wrap::clamp : texture.wrap),
          .wrap_v = flatten_wrap(is_tile ? Wrap::clamp : texture.wrap_v.value_or(texture.wrap)),
          .is_srgb = is_srgb(texture, texels, use),
          .is_nearest = texture.filter == TexelFilter::nearest};
}

}  // namespace

uint32_t TextureStore::add(const Boxed<Texture>& texture, TextureUse use, bool wants_straight_alpha) {
  if (!texture) return kernel::none;
  if (!texture->is_graph()) return add_plain(*texture, use, wants_straight_alpha);
  const auto program = static_cast<uint32_t>(step_count() + 1);
  compile_graph(
      *texture, use, [&](const Texture& node, TextureUse its_use) { return add_plain(node, its_use, false); },
      programs_);
  add_record({.uses_second_uvs = texture->uv_set == 1, .program = program}, nullptr, false);
  return size() - 1;
}

uint32_t TextureStore::add_plain(const Texture& texture, TextureUse use, bool wants_straight_alpha) {
  const auto [sine, cosine] = portable::sin_cos_degrees(texture.rotate);
  const Checker checker = texture.checker.value_or(Checker{});
  kernel::Texture record{.to_u = {cosine * texture.scale.x, sine * texture.scale.y, texture.offset.x},
                         .to_v = {-sine * texture.scale.x, cosine * texture.scale.y, texture.offset.y},
                         .image = flatten_image(texture.image, texture, use),
                         .checker = {checker.even, checker.odd},
                         .gain = texture.gain,
                         .bias = texture.bias,
                         .exponent = texture.exponent,
                         .channel = channel_of(texture, use),
                         .has_checker = texture.checker.has_value(),
                         .has_vertex_color = texture.vertex_color,
                         .uses_second_uvs = texture.uv_set == 1};
  const uint32_t index = size();
  if (!texture.image || texture.image->tiles().empty()) {
    add_record(record, texture.image, wants_straight_alpha);
    return index;
  }

  // A UDIM texture is followed by a record for each cell of its grid of tiles.
  constexpr uint32_t first_tile = 1001;
  const TextureImage::Tiles& tiles = texture.image->tiles();
  record.tile_rows = (tiles.rbegin()->first - first_tile) / 10 + 1;
  for (const auto& [number, tile] : tiles)
    record.tile_columns = max(record.tile_columns, (number - first_tile) % 10 + 1);
  add_record(record, tiles.begin()->second, wants_straight_alpha);
  for (uint32_t cell = 0; cell < record.tile_rows * record.tile_columns; ++cell) {
    const auto found = tiles.find(first_tile + cell / record.tile_columns * 10 + cell % record.tile_columns);
    const SharedImage tile = found == tiles.end() ? nullptr : found->second;
    add_record({.image = flatten_image(tile, texture, use)}, tile, wants_straight_alpha);
  }
  return index;
}

void TextureStore::add_record(const kernel::Texture& record, const SharedImage& image, bool wants_straight_alpha) {
  added_.push_back(record);
  added_images_.push_back({image, wants_straight_alpha && image && image->texels().is_premultiplied});
}

void TextureStore::commit() {
  drop_unused_images();
  for (size_t index = 0; index < added_.size(); ++index) {
    const Source& source = added_images_[index];
    if (!source.image) continue;
    if (!images_.contains(source)) {
      const Texels& texels = source.image->texels();
      images_[source] = source.is_unpremultiplied ? store(with_straight_alpha(texels)) : store(texels);
    }
    added_[index].image.first_word = images_[source].first;
  }
  arrays_->textures.assign(added_);
  arrays_->texture_steps.assign(programs_.steps);
  arrays_->texture_constants.assign(programs_.constants);
  programs_ = {};
  if (!images_.empty()) {
    arrays_->srgb_to_linear.resize(256);
    arrays_->srgb_to_linear.write({0, 256},
                                  [](uint32_t level) { return srgb_to_linear(static_cast<float>(level) / 255); });
  }
  added_.clear();
  added_images_.clear();
}

void TextureStore::drop_unused_images() {
  std::set used(added_images_.begin(), added_images_.end());
  used.insert(kept_images_.begin(), kept_images_.end());
  kept_images_.clear();
  std::erase_if(images_, [&](const auto& entry) {
    if (used.contains(entry.first)) return false;
    texels_.release(entry.second);
    return true;
  });
}

Run TextureStore::store(const Texels& texels) {
  const std::span bytes(texels.bytes);
  if (texels_.array().size() * sizeof(uint32_t) + bytes.size() > limits::texel_bytes) {
    throw InputError(fmt::format("the scene's images are over the limit of {} GiB", limits::texel_bytes >> 30));
  }
  const Run run = texels_.allocate(static_cast<uint32_t>(divide_rounding_up(bytes.size(), sizeof(uint32_t))));
  texels_.array().write_bytes(run, bytes);
  return run;
}

}  // namespace twinray
