#pragma once

#include "render/flatten/shading/texture_store.h"
#include "scene/elements/material.h"

namespace twinray {

/// Converts a material's textured parameters to the kernel's form, and adds their textures to the store.
class ParamFlattener {
 public:
  /// `mask` is the image that gives the material's opacity, if any. If its alpha is premultiplied, its colours are
  /// un-premultiplied when they are read, since the opacity dims them again.
  ParamFlattener(TextureStore& textures, SharedImage mask) : textures_(&textures), mask_(std::move(mask)) {}

  kernel::TexturedValue<Rgb> operator()(const Textured<Rgb>& color) const {
    return {color.value, is_zero(color.value) ? kernel::none : add(color.texture, TextureUse::color)};
  }

  kernel::TexturedValue<float> operator()(const Textured<float>& number, TextureUse use = TextureUse::number) const {
    return {number.value, number.value == 0 ? kernel::none : add(number.texture, use)};
  }

  /// Adds a texture of vectors, such as a normal map, and returns its index, or `none` if it is absent.
  uint32_t vector_texture(const Boxed<Texture>& map) const { return add(map, TextureUse::vector); }

 private:
  uint32_t add(const Boxed<Texture>& texture, TextureUse use) const {
    return textures_->add(texture, use, texture && texture->image == mask_);
  }

  TextureStore* textures_;
  SharedImage mask_;
};

/// What a BSDF implies for the material that has it.
struct BsdfTraits {
  /// The kernel features that the BSDF needs, not counting those for its textures.
  kernel::KernelFeatures features = kernel::KernelFeatures::general_materials;
  /// The index of refraction of the solid behind the surface, if light can enter it.
  std::optional<float> solid_ior;
};

/// Sets the flat material's BSDF kind, its parameters, its microfacet parameters, and the flags that follow from them.
BsdfTraits flatten_bsdf(const BsdfParams& bsdf_params, const ParamFlattener& flatten_param, kernel::Material& flat);

}  // namespace twinray
