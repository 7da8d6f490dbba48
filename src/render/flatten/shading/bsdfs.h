#pragma once

#include "render/flatten/shading/texture_store.h"
#include "scene/elements/material.h"

namespace twinray {

/// Turns a material's parameters into the kernel's.
class Slots {
 public:
  /// `mask` is the image that gives the material's opacity, if any. Where that is premultiplied, its colours are read
  /// as straight ones, since the opacity dims them again.
  Slots(TextureStore& textures, SharedImage mask) : textures_(&textures), mask_(std::move(mask)) {}

  kernel::TexturedValue<Rgb> operator()(const Textured<Rgb>& color) const {
    return {color.value, is_zero(color.value) ? kernel::none : add(color.texture, TextureStore::Use::color)};
  }

  kernel::TexturedValue<float> operator()(const Textured<float>& number,
                                          TextureStore::Use use = TextureStore::Use::number) const {
    return {number.value, number.value == 0 ? kernel::none : add(number.texture, use)};
  }

  uint32_t vectors(const std::optional<Texture>& map) const { return add(map, TextureStore::Use::vector); }

 private:
  uint32_t add(const std::optional<Texture>& texture, TextureStore::Use use) const {
    return textures_->add(texture, use, texture && texture->image == mask_);
  }

  TextureStore* textures_;
  SharedImage mask_;
};

/// What follows from a scatterer for the material that has it.
struct BsdfTraits {
  /// What it needs of the kernels, if it has no textures.
  kernel::KernelFeatures features = kernel::KernelFeatures::general_materials;
  std::optional<float> solid_ior;  ///< If light can get into what lies behind it.
};

/// Sets the kind, its parameters, the finish, and the flags that follow from them.
BsdfTraits flatten_bsdf(const BsdfParams& bsdf_params, const Slots& slots, kernel::Material& flat);

}  // namespace twinray
