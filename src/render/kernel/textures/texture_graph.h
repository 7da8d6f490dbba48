#pragma once

#include "render/kernel/textures/graph_inputs.h"
#include "render/kernel/textures/noise.h"
#include "render/kernel/textures/plain_texture.h"
#include "render/kernel/textures/texture_step.h"

namespace twinray::kernel {

namespace detail {

using Code = TextureStep::Code;

/// `uv_shift` and `shift` move the point for finite differences. The second is in the world.
TWINRAY_HD Vec3 graph_input(const SceneView& scene, const TextureStep& step, const SurfacePoint& point, Vec2 uv_shift,
                            Vec3 shift) {
  if (step.code == Code::constant) return Vec3(step.values);
  if (step.code == Code::uv) return {uv_at(scene, point, step.index != 0) + uv_shift, 0};
  if (step.code == Code::attribute)
    return attribute_at(scene, is_zero(shift) ? point : shifted_in_face(scene, point, shift), step.index);
  const Object& object = scene.objects[point.object];
  if (step.code == Code::world_normal)
    return normalize_or(object.space.normal_to_world(local_normal_at(scene, point)), Vec3(0));
  const Vec3 local = local_position_at(scene, point);
  if (step.code == Code::world_position) return object.space.point_to_world(local) + shift;
  return (local + object.space.inverse * shift) * scene.object_extras[object.id].size;
}

TWINRAY_HD Rgb graph_image(const SceneView& scene, const TextureStep& step, const SurfacePoint& point, Vec3 place) {
  Vec3 normal(0, 0, 1);
  Vec3 weights(0, 0, 1);
  if (step.code == Code::triplanar_image) {
    normal =
        normalize_or(local_normal_at(scene, point) / scene.object_extras[scene.objects[point.object].id].size, normal);
    weights = each_channel(normal, [](float part) { return square(square(max(abs(part) - 0.4f, 0.0f))); });
    weights /= sum(weights);
  }
  Vec4 value(0);
  for (int axis = 0; axis < 3; ++axis) {
    const float weight = axis == 0 ? weights.x : (axis == 1 ? weights.y : weights.z);
    if (!(weight > 0)) continue;
    // Each side shows the image upright and unmirrored, as a box does.
    Vec2 uv(place);
    if (axis == 0) uv = {normal.x < 0 ? place.z : -place.z, -place.y};
    if (axis == 1) uv = {place.x, normal.y < 0 ? -place.z : place.z};
    if (axis == 2 && step.code == Code::triplanar_image) uv = {normal.z < 0 ? -place.x : place.x, -place.y};
    value += pattern_at(scene, step.index, uv) * weight;
  }
  const Texture& texture = scene.textures[step.index];
  if (texture.has_vertex_color) value *= vertex_color_at(scene, point);
  return channel_of(Rgb(value), value.w, texture.channel);
}

TWINRAY_HD Rgb graph_noise(const TextureStep& step, Vec3 place) {
  const auto seeded = [&](Octaves octaves, float seed) {
    return fractal_noise(place + offset_for_seed(seed), octaves);
  };
  if (constexpr Octaves one{1, 0, 1, false}; step.values.z != 0)
    place += (Vec3(seeded(one, 0), seeded(one, 1), seeded(one, 2)) - 0.5f) * (2 * step.values.z);
  const Octaves octaves{step.index, step.values.x, step.values.y, step.values.w != 0};
  const float value = fractal_noise(place, octaves);
  return step.code == Code::color_noise ? Rgb(value, seeded(octaves, 3), seeded(octaves, 4)) : Rgb(value);
}

TWINRAY_HD Rgb graph_ramp(const SceneView& scene, const TextureStep& step, float position) {
  Vec4 before = scene.texture_constants[step.index];
  for (uint32_t stop = 1; stop < step.count && position > before.w; ++stop) {
    const Vec4 after = scene.texture_constants[step.index + stop];
    if (position < after.w) {
      const float part = step.values.x == 1 ? 0 : (position - before.w) / (after.w - before.w);
      return interpolate(Rgb(before), Rgb(after), step.values.x == 2 ? square(part) * (3 - 2 * part) : part);
    }
    before = after;
  }
  return Rgb(before);
}

TWINRAY_HD Rgb graph_unary(const SceneView& scene, const TextureStep& step, const SurfacePoint& point, Vec3 a) {
  const Vec3 whole = each_channel(a, [](float value) { return floor(value); });
  switch (step.code) {
    case Code::transform: {
      const auto row = [&](uint32_t number) { return Vec3(scene.texture_constants[step.index + number]); };
      return Matrix3{row(0), row(1), row(2)} * a + row(3);
    }
    case Code::image:
    case Code::triplanar_image: return graph_image(scene, step, point, a);
    case Code::solid_checker: {
      const Vec3 part = a - whole;
      return scene.textures[step.index].checker[((part.x < 0.5f) == (part.y < 0.5f)) == (part.z < 0.5f) ? 0 : 1];
    }
    case Code::noise:
    case Code::color_noise: return graph_noise(step, a);
    case Code::voronoi_distance: return Rgb(voronoi_at(a, step.values.x, false).distance);
    case Code::voronoi_edge: return Rgb(voronoi_at(a, step.values.x, true).edge);
    case Code::voronoi_color: return voronoi_at(a, step.values.x, false).color;
    case Code::radial_gradient: return Rgb(fma(portable::atan2(a.y, a.x), inv_pi / 2, 0.5f));
    case Code::spherical_gradient: return Rgb(max(1 - length(a), 0.0f));
    case Code::channel: return channel_of(a, 1, static_cast<Texture::Channel>(step.index));
    case Code::remap:
      a = multiply_add(a, step.values.x, Vec3(step.values.y));
      return step.values.z == 1 ? a : each_channel(a, [&](float base) { return raised(base, step.values.z); });
    case Code::ramp: return graph_ramp(scene, step, luminance(a));
    case Code::absolute: return abs(a);
    case Code::sine:
      return each_channel(a, [](float angle) { return portable::sin_cos_turns(angle * (inv_pi / 2)).sine; });
    case Code::floor: return whole;
    case Code::fraction: return a - whole;
    case Code::saturate: return clamp_to_unit(a);
    default: return Rgb(length(a));
  }
}

TWINRAY_HD float graph_binary(Code code, float a, float b) {
  switch (code) {
    case Code::add: return a + b;
    case Code::subtract: return a - b;
    case Code::divide: return b != 0 ? a / b : 0;
    case Code::power: return a > 0 ? raised(a, b) : (b == 0 ? 1.0f : 0.0f);
    case Code::minimum: return min(a, b);
    case Code::maximum: return max(a, b);
    case Code::modulo: return b != 0 ? a - b * floor(a / b) : 0;
    case Code::less_than: return a < b ? 1 : 0;
    case Code::greater_than: return a > b ? 1 : 0;
    case Code::screen: return 1 - (1 - a) * (1 - b);
    case Code::overlay: return a < 0.5f ? 2 * a * b : 1 - 2 * (1 - a) * (1 - b);
    default: return a * b;
  }
}

}  // namespace detail

/// Runs the program of a texture that is a graph. Values within it may be negative, but the result is not.
TWINRAY_HD_SHARED Rgb run_graph(const SceneView& scene, const Texture& texture, SurfacePoint point, Vec2 uv_shift,
                                Vec3 shift) {
  using detail::Code;
  Vec3 values[TextureStep::stack_size];
  const Span<Vec3> stack(values, TextureStep::stack_size);
  for (uint32_t next = texture.program - 1, size = 0;; ++next, ++size) {
    const TextureStep step = scene.texture_steps[next];
    size -= step.arity();
    Vec3& top = stack[size];
    if (step.code == Code::end) return max(top, Rgb(0));
    if (step.arity() == 0) {
      top = detail::graph_input(scene, step, point, uv_shift, shift);
    } else if (step.arity() == 1) {
      top = detail::graph_unary(scene, step, point, top);
    } else if (step.arity() == 2) {
      for (int channel = 0; channel < 3; ++channel)
        top[channel] = detail::graph_binary(step.code, top[channel], stack[size + 1][channel]);
      if (step.code == Code::dot) top = Vec3(sum(top));
    } else {
      top += (stack[size + 1] - top) * clamp_to_unit(stack[size + 2]);
    }
    // No step ever sees infinity or NaN, whose bits differ between devices.
    top = min(max(top, Vec3(-1e18f)), Vec3(1e18f));
  }
}

/// How many finite differences a bump map takes of a graph, in a unit of UV space that is this long in the world.
TWINRAY_HD float bump_steps_of_graph(const SceneView& scene, const Texture& texture, const Object& object,
                                     Vec3 derivative) {
  uint32_t last = texture.program - 1;
  while (scene.texture_steps[last].code != TextureStep::Code::end) ++last;
  const Vec4 rates = scene.texture_steps[last].values;
  const float in_node = length(object.space.inverse * derivative * scene.object_extras[object.id].size);
  return max(max(rates.x, rates.y * length(derivative)), max(rates.z * in_node, 1e-6f));
}

}  // namespace twinray::kernel
