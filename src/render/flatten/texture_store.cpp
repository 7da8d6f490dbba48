#include "render/flatten/texture_store.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"
#include "base/image/srgb.h"
#include "scene/limits.h"

namespace twinray {
namespace {

using Use = TextureStore::Use;

kernel::Texture::Channel channel_of(const Texture& texture, Use use) {
  using FlatChannel = kernel::Texture::Channel;
  switch (texture.channel) {
    case Channel::red: return FlatChannel::red;
    case Channel::green: return FlatChannel::green;
    case Channel::blue: return FlatChannel::blue;
    case Channel::alpha: return FlatChannel::alpha;
    case Channel::luminance: return FlatChannel::grey;
    case Channel::automatic: break;
  }
  if (use == Use::opacity && (texture.vertex_color || (texture.image && texture.image->has_transparency())))
    return FlatChannel::alpha;
  return use == Use::color || use == Use::vector ? FlatChannel::color : FlatChannel::grey;
}

kernel::Wrap flatten_wrap(Wrap wrap) {
  if (wrap == Wrap::repeat) return kernel::Wrap::repeat;
  return wrap == Wrap::mirror ? kernel::Wrap::mirror : kernel::Wrap::clamp;
}

/// All but where its texels are.
kernel::Picture picture_of(const Texture& texture, Use use) {
  if (!texture.image) return {};
  const Texels& texels = texture.image->texels();
  const bool is_whole = texels.depth != TexelDepth::real;
  return {.width = texels.width,
          .height = texels.height,
          .channels = static_cast<uint8_t>(texels.channels),
          .channel_bytes = static_cast<uint8_t>(texels.bytes.size() / texels.channels / texels.width / texels.height),
          .wrap_u = flatten_wrap(texture.wrap),
          .wrap_v = flatten_wrap(texture.wrap_v.value_or(texture.wrap)),
          .is_srgb = is_whole &&
                     (texture.encoding == Encoding::automatic ? use == Use::color : texture.encoding == Encoding::srgb),
          .is_blocky = texture.filter == TexelFilter::nearest};
}

}  // namespace

uint32_t TextureStore::add(const std::optional<Texture>& texture, Use use) {
  if (!texture) return kernel::none;
  const auto [sine, cosine] = portable::sin_cos_degrees(texture->rotate);
  const Checker checker = texture->checker.value_or(Checker{});
  added_.push_back({.to_u = {cosine * texture->scale.x, sine * texture->scale.y, texture->offset.x},
                    .to_v = {-sine * texture->scale.x, cosine * texture->scale.y, texture->offset.y},
                    .picture = picture_of(*texture, use),
                    .checker = {checker.even, checker.odd},
                    .gain = texture->gain,
                    .bias = texture->bias,
                    .exponent = texture->exponent,
                    .channel = channel_of(*texture, use),
                    .has_checker = texture->checker.has_value(),
                    .has_vertex_color = texture->vertex_color,
                    .uses_second_uvs = texture->uv_set == 1});
  added_images_.push_back(texture->image);
  return static_cast<uint32_t>(added_.size() - 1);
}

void TextureStore::commit() {
  drop_unused_images();
  for (size_t index = 0; index < added_.size(); ++index) {
    const SharedImage& image = added_images_[index];
    if (!image) continue;
    if (!images_.contains(image)) images_[image] = store(image->texels());
    added_[index].picture.first_word = images_[image].first;
  }
  arrays_->textures.assign(added_);
  if (!images_.empty()) {
    arrays_->linear_bytes.resize(256);
    arrays_->linear_bytes.write({0, 256},
                                [](uint32_t level) { return srgb_to_linear(static_cast<float>(level) / 255); });
  }
  added_.clear();
  added_images_.clear();
}

void TextureStore::drop_unused_images() {
  const std::set used(added_images_.begin(), added_images_.end());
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
  texels_.array().write(run, [&](uint32_t index) {
    const std::span rest = bytes.subspan(index * sizeof(uint32_t));
    uint32_t word = 0;
    std::memcpy(&word, rest.data(), rest.size() >= sizeof word ? sizeof word : rest.size());
    return word;
  });
  return run;
}

}  // namespace twinray
