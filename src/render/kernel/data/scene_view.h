#pragma once

#include "base/math/span.h"
#include "render/kernel/data/camera.h"
#include "render/kernel/data/environment.h"
#include "render/kernel/data/features.h"
#include "render/kernel/data/film_shape.h"
#include "render/kernel/data/leaf_triangle.h"
#include "render/kernel/data/medium_stack.h"
#include "render/kernel/data/object.h"

namespace twinray::kernel {

// The records that the folders above this one define, beside the code that uses them.
struct Light;
struct LightNode;
struct Material;
struct Texture;
struct WideNode;

/// The arrays of a flattened scene, in whatever container a layer needs. Records refer to each other by index.
template <template <typename> typename Array>
struct SceneArrays {
  Array<WideNode> nodes;          ///< Of every tree.
  Array<LeafTriangle> triangles;  ///< Of every tree, in leaf order.
  Array<Instance> instances;      ///< In the leaf order of the top tree.
  Array<Object> objects;
  Array<UVec3> faces;  ///< Of meshes with attributes, in their own order.
  Array<Vertex> vertices;
  Array<VertexExtras> vertex_extras;
  Array<Vec4>
      tangents;  ///< For each corner of each face. The last component is 1 if up is cross(normal, right), else -1.

  Array<Material> materials;
  Array<Volume> volumes;
  Array<Texture> textures;
  Array<uint32_t> texels;
  Array<float> linear_bytes;  ///< See ImageTexture::at().
  Array<Vec2> albedos;

  Array<Light> lights;           ///< Suns, an environment's image, and the rest. A mesh has one for each triangle.
  Array<uint32_t> light_cdf;     ///< For each light outside the tree, the first of the 2^32 choices that picks it.
  Array<uint32_t> first_lights;  ///< For each object that emits.
  Array<LightNode> light_nodes;
  Array<uint32_t> light_leaves;  ///< The lights of the tree, in its order.
  Array<float> environment_cdf;

  // Each is empty unless something of its kind moves during the exposure.
  Array<Track> tracks;  ///< By Object::id, and then for the lamps in scene order.
  Array<MotionKey> motion_keys;
  Array<Camera> cameras;  ///< At times that divide the exposure evenly.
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
  visit("paints", sets.vertex_extras...);
  visit("tangents", sets.tangents...);
  visit("materials", sets.materials...);
  visit("volumes", sets.volumes...);
  visit("textures", sets.textures...);
  visit("texels", sets.texels...);
  visit("linear_bytes", sets.linear_bytes...);
  visit("albedos", sets.albedos...);
  visit("lights", sets.lights...);
  visit("light_starts", sets.light_cdf...);
  visit("first_lights", sets.first_lights...);
  visit("light_nodes", sets.light_nodes...);
  visit("light_leaves", sets.light_leaves...);
  visit("environment_odds", sets.environment_cdf...);
  visit("tracks", sets.tracks...);
  visit("motion_keys", sets.motion_keys...);
  visit("cameras", sets.cameras...);
}

/// The cheapest of the hit filters in accel/ that is right for some rays.
enum class HitFilterKind : uint8_t {
  accept_all,      ///< Every surface is opaque, and every shape is a triangle, a sphere or a disk.
  constant_alpha,  ///< The same, but that some materials have a constant opacity.
  general,
};

/// How light that both strategies can find is shared between them.
enum class Strategy : uint8_t { both, lights, materials };

/// What the image shows in place of radiance. See debug_views.h.
enum class DebugView : uint8_t { off, normals, uvs, ids, cost, nans };

/// What is small enough to travel with every launch, and so is never uploaded.
struct SceneConstants {
  Camera camera{};  ///< In the middle of the exposure.
  FilmShape film{};
  MediumStack camera_media{};
  Environment environment{};
  Vec4 atmosphere{0};  ///< The centre and the radius of the ball that the first volume's medium fills.
  float firefly_clamp = infinity;
  float sample_clamp = infinity;
  uint32_t seed = 0;
  uint32_t max_bounces = 0;
  uint32_t roulette_after = 0;
  uint32_t sun_count = 0;
  uint32_t world_blas_root = 0;                     ///< Of the tree of world-space triangles.
  uint32_t tlas_root = 0;                           ///< Of the tree of instances.
  KernelFeatures features = KernelFeatures::basic;  ///< Those that the scene uses.
  Strategy strategy = Strategy::both;
  DebugView debug_view = DebugView::off;
  HitFilterKind camera_ray_filter = HitFilterKind::accept_all;
  HitFilterKind other_ray_filter = HitFilterKind::accept_all;
  bool has_null_surfaces = false;  ///< Shadow rays may pass some: they are invisible, or hidden by a priority.
  bool has_transparent_background = false;

  TWINRAY_HD uint32_t pixel_in_image(uint32_t film_pixel) const {
    return film.pixel_in_image(film_pixel, camera.width);
  }
  TWINRAY_HD bool follows_paths() const { return debug_view == DebugView::off || debug_view == DebugView::nans; }

  bool operator==(const SceneConstants&) const = default;
};

template <typename T>
using ReadOnly = Span<const T>;

/// All that a kernel sees of a scene. It points into host memory on the CPU, and at the uploaded copies on the GPU.
struct SceneView : SceneArrays<ReadOnly>, SceneConstants {
  TWINRAY_HD uint32_t object_of(const Hit& hit) const {
    return hit.instance == none ? triangles[hit.triangle].object() : instances[hit.instance].object;
  }

  TWINRAY_HD uint32_t primitive_of(const Hit& hit) const {
    return hit.triangle == none ? 0 : triangles[hit.triangle].primitive();
  }
};

/// A view of arrays that have a `span()`. They are labelled from 1 on, in the order of for_each_array().
template <template <typename> typename Array>
SceneView view_of(const SceneArrays<Array>& arrays, const SceneConstants& constants) {
  SceneView view{{}, constants};
  uint32_t label = 0;
  const auto point_at = [&](const char* /*name*/, auto& span, const auto& array) {
    span = {array.span().data(), array.span().size(), ++label};
  };
  for_each_array(point_at, view, arrays);
  return view;
}

}  // namespace twinray::kernel
