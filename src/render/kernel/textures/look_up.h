#pragma once

#include "render/kernel/shapes/parametrisation.h"
#include "render/kernel/textures/texture.h"
#include "render/kernel/textures/texture_graph.h"

namespace twinray::kernel {

/// Evaluates a texture at a surface point. `shift` is added to the shape's UVs, for finite differences.
TWINRAY_HD_SHARED Rgb look_up(const SceneView& scene, uint32_t index, SurfacePoint point, Vec2 shift = Vec2(0)) {
  const Texture& texture = scene.textures[index];
  if (is_compiled(KernelFeatures::texture_graphs) && texture.program != 0)
    return run_graph(scene, texture, point, shift, Vec3(0));
  Vec4 value = pattern_at(scene, index, uv_at(scene, point, texture.uses_second_uvs) + shift);
  if (texture.has_vertex_color) value *= vertex_color_at(scene, point);

  Rgb result = channel_of(max(Rgb(value), Rgb(0)), value.w, texture.channel);
  result = max(multiply_add(result, texture.gain, Rgb(texture.bias)), Rgb(0));
  if (texture.exponent == 1) return result;
  return each_channel(result, [&](float base) { return raised(base, texture.exponent); });
}

TWINRAY_HD Rgb value_at(const SceneView& scene, TexturedValue<Rgb> parameter, const SurfacePoint& point) {
  return parameter.texture == none ? parameter.value : parameter.value * look_up(scene, parameter.texture, point);
}

TWINRAY_HD float value_at(const SceneView& scene, TexturedValue<float> parameter, const SurfacePoint& point) {
  return parameter.texture == none ? parameter.value : parameter.value * look_up(scene, parameter.texture, point).x;
}

}  // namespace twinray::kernel
