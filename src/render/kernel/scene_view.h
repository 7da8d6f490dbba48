#pragma once

#include "base/math/span.h"
#include "render/kernel/camera.h"
#include "render/kernel/geometry/leaf_triangle.h"
#include "render/kernel/geometry/object.h"
#include "render/kernel/geometry/wide_node.h"
#include "render/kernel/lights/light.h"
#include "render/kernel/materials/material.h"

namespace twinray::kernel {

/// The arrays of a flattened scene, in whatever container a layer needs. Records refer to each other by index.
template <template <typename> typename Array>
struct SceneArrays {
  Array<WideNode> nodes;          ///< Of every tree.
  Array<LeafTriangle> triangles;  ///< Of every tree, in leaf order.
  Array<Instance> instances;      ///< In the leaf order of the top tree.
  Array<Object> objects;
  Array<UVec3> faces;  ///< Of meshes with normals or UVs, in their own order.
  Array<Vertex> vertices;
  Array<Material> materials;
  Array<Light> lights;           ///< Suns come first. An emitting mesh has one for each triangle.
  Array<uint32_t> light_starts;  ///< For each light, the first of the 2^32 choices that picks it.
  Array<uint32_t> first_lights;  ///< For each object that emits.
};

/// Calls visit(name, array...) for each array, with that array from every one of `sets`. This is the only list of them.
template <typename Visit, typename... Sets>
void for_each_array(Visit visit, Sets&... sets) {
  visit("nodes", sets.nodes...);
  visit("triangles", sets.triangles...);
  visit("instances", sets.instances...);
  visit("objects", sets.objects...);
  visit("faces", sets.faces...);
  visit("vertices", sets.vertices...);
  visit("materials", sets.materials...);
  visit("lights", sets.lights...);
  visit("light_starts", sets.light_starts...);
  visit("first_lights", sets.first_lights...);
}

/// What is small enough to travel with every launch, and so is never uploaded.
struct SceneConstants {
  Camera camera{};
  Rgb environment{0};
  uint32_t seed = 0;
  uint32_t max_bounces = 0;
  uint32_t roulette_after = 0;
  uint32_t sun_count = 0;
  uint32_t shared_root = 0;  ///< Of the tree of world-space triangles.
  uint32_t top_root = 0;     ///< Of the tree of instances.

  bool operator==(const SceneConstants&) const = default;
};

template <typename T>
using ReadOnly = Span<const T>;

/// All that a kernel sees of a scene. It points into host memory on the CPU, and at the uploaded copies on the GPU.
struct SceneView : SceneArrays<ReadOnly>, SceneConstants {
  TWINRAY_HD uint32_t object_of(const Hit& hit) const {
    return hit.instance == none ? triangles[hit.triangle].object() : instances[hit.instance].object;
  }
};

/// A view of arrays that have a `span()`.
template <template <typename> typename Array>
SceneView view_of(const SceneArrays<Array>& arrays, const SceneConstants& constants) {
  SceneView view{{}, constants};
  for_each_array([](const char* /*name*/, auto& span, const auto& array) { span = array.span(); }, view, arrays);
  return view;
}

}  // namespace twinray::kernel
