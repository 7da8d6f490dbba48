#pragma once

#include "render/kernel/bsdf/material.h"
#include "render/kernel/shapes/parametrisation.h"

// Prefetches for shading. A hit leads to a face, that to its vertices, and those to texels, and in a large scene each
// of them misses the caches. So each is asked for some paths before the next is.

namespace twinray {

inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // GCC drops the calls of a function that only prefetches.
}

inline void prefetch_face(const kernel::SceneView& scene, const kernel::Hit& hit) {
  if (hit.triangle == kernel::none) return;
  const kernel::Object& object = scene.objects[scene.object_of(hit)];
  if (object.is(kernel::Object::has_normals) || object.is(kernel::Object::has_uvs))
    prefetch(&scene.faces[object.first_face + scene.primitive_of(hit)]);
}

inline void prefetch_vertices(const kernel::SceneView& scene, const kernel::Hit& hit) {
  if (hit.triangle == kernel::none) return;
  const kernel::Object& object = scene.objects[scene.object_of(hit)];
  if (!object.is(kernel::Object::has_normals) && !object.is(kernel::Object::has_uvs)) return;
  const UVec3& corners = scene.faces[object.first_face + scene.primitive_of(hit)];
  for (const uint32_t corner : {corners.x, corners.y, corners.z})
    prefetch(&scene.vertices[object.first_vertex + corner]);
}

/// The cell of a repeating grid that a coordinate from 0 to 1 falls in, where cells begin at the centres of texels.
inline uint32_t cell_at(float coordinate, uint32_t size) {
  const float position = (coordinate - floor(coordinate)) * static_cast<float>(size) - 0.5f;
  return position > 0 ? min(static_cast<uint32_t>(position), size - 1) : 0;
}

/// Assumes that the image repeats. If it does not, the prefetch is only wasted.
inline void prefetch_texels(const kernel::SceneView& scene, const kernel::ImageTexture& image, Vec2 uv) {
  if (image.width == 0) return;
  const uint32_t top = cell_at(uv.y, image.height);
  for (const uint64_t row : {top, min(top + 1, image.height - 1)}) {
    const uint64_t byte = (row * image.width + cell_at(uv.x, image.width)) * image.channels * image.channel_bytes;
    prefetch(&scene.texels[image.first_word + static_cast<uint32_t>(byte / 4)]);
  }
}

/// Prefetches the colour and the normal map of a mesh's material.
inline void prefetch_textures(const kernel::SceneView& scene, const kernel::Surface& surface) {
  const kernel::Material& material = scene.materials[surface.object->material];
  if (material.holds<kernel::Mix>() || surface.triangle == kernel::none) return;
  const auto prefetch_texture = [&](uint32_t index) {
    const kernel::Texture& texture = scene.textures[index];
    const Vec3 uv(uv_at(scene, surface.point, texture.uses_second_uvs), 1);
    prefetch_texels(scene, texture.image, {dot(texture.to_u, uv), dot(texture.to_v, uv)});
  };
  const uint32_t color = kernel::BsdfKinds::dispatch(
      material.kind, [&]<typename Kind>(Kind /*tag*/) { return material.get<Kind>().color.texture; });
  if (color != kernel::none) prefetch_texture(color);
  if (material.is(kernel::Material::normal_mapped)) prefetch_texture(material.normal_map.texture);
}

/// Prefetches the environment map's radiance and pdf for a ray that leaves the scene.
inline void prefetch_environment(const kernel::SceneView& scene, Vec3 direction) {
  const kernel::Environment& environment = scene.environment;
  if (environment.texture == kernel::none) return;
  const Vec2 uv = environment.map_point(direction).uv;
  prefetch_texels(scene, scene.textures[environment.texture].image, uv);
  const glm::uvec2 size = environment.grid_size();
  const glm::uvec2 cell(cell_at(uv.x, size.x), cell_at(uv.y, size.y));
  const uint32_t region =
      cell.y / environment.rows * kernel::Environment::regions_across + cell.x / environment.columns;
  prefetch(&scene.environment_cdf[environment.first_of_row(region, cell.y % environment.rows) +
                                  cell.x % environment.columns]);
  for (const uint32_t row : {cell.y, min(cell.y + 1, size.y - 1)})
    prefetch(&scene.environment_cdf[environment.first_corner() + row * size.x + cell.x]);
}

}  // namespace twinray
