#pragma once

#include "base/math/span.h"
#include "render/kernel/data/background.h"
#include "render/kernel/data/bounce_counts.h"
#include "render/kernel/data/camera.h"
#include "render/kernel/data/environment.h"
#include "render/kernel/data/features.h"
#include "render/kernel/data/film_shape.h"
#include "render/kernel/data/leaf_triangle.h"
#include "render/kernel/data/medium_stack.h"
#include "render/kernel/data/object.h"
#include "render/kernel/data/sparse_grid.h"
#include "render/kernel/sampling/sampler.h"

namespace twinray::kernel {

// These records are defined in other kernel folders, beside the code that uses them.
struct GlassPortal;
struct GuideCell;
struct GuideNode;
struct LampNode;
struct Light;
struct LightCluster;
struct LightNode;
struct LightOptions;
struct Material;
struct Texture;
struct TextureStep;
struct WideNode;

/// The arrays of a flattened scene, in whatever container a layer needs. Records refer to each other by index.
template <template <typename> typename Array>
struct SceneArrays {
  Array<WideNode> nodes;          ///< The nodes of the TLAS and of every BLAS.
  Array<LeafTriangle> triangles;  ///< The triangles of every BLAS, in leaf order.
  Array<Instance> instances;      ///< The leaves of the TLAS, in leaf order.
  Array<Object> objects;
  Array<UVec3> faces;  ///< The vertex indices of the meshes that have attributes, in each mesh's own order.
  Array<Vertex> vertices;
  Array<VertexExtras> vertex_extras;
  /// A tangent for each corner of each face. Its W is 1 if Tangents::up is cross(normal, right), and otherwise -1.
  Array<Vec4> tangents;

  Array<Material> materials;
  Array<Volume> volumes;
  Array<Texture> textures;
  Array<uint32_t> texels;
  Array<float> srgb_to_linear;  ///< The linear value of each of the 256 sRGB levels.
  Array<Vec2> albedos;          ///< The tables of bsdf/albedos.h.

  /// The suns, then the environment map if there is one, then the local lights. A mesh has one for each triangle.
  Array<Light> lights;
  /// The CDF for choosing among the local lights where there is no light tree, scaled to 2^32: for each, the lowest
  /// random number that picks it.
  Array<uint32_t> light_cdf;
  /// One or two clusters that hold all local lights, with their true intensities. See light_class_weights().
  Array<LightCluster> local_light_bounds;
  Array<uint32_t> first_lights;  ///< For each object that emits, the index of its first light.
  Array<LightNode> light_nodes;
  Array<uint32_t> light_leaves;  ///< The indices of the light tree's lights, in leaf order.
  Array<float> environment_cdf;  ///< Environment describes its layout.
  Array<GlassPortal> glass_portals;
  Array<LightOptions> light_options;  ///< For each of the lights before those that are emitting shapes.
  Array<LampNode> lamp_nodes;
  Array<float> light_profiles;  ///< The lights' IES profiles and projected images.

  // Each is empty unless the scene has curves, texture graphs or detailed media.
  Array<ObjectExtras> object_extras;
  Array<Vec4> curve_points;  ///< The control points of B-splines, each with its radius.
  Array<MeshAttribute> attributes;
  Array<float> attribute_values;
  Array<TextureStep> texture_steps;  ///< The programs of texture graphs.
  Array<Vec4> texture_constants;     ///< Their matrices, and their ramps' colours and positions.
  Array<VolumeDetail> volume_details;
  Array<uint32_t> grid_nodes;
  Array<GridCell> grid_cells;
  Array<float> grid_values;

  // Each is empty unless something of its kind moves during the exposure.
  Array<Track> tracks;  ///< Indexed by Object::id. The tracks of the lights follow, in scene order.
  Array<MotionKey> motion_keys;
  Array<VertexKey> vertex_keys;
  Array<Camera> cameras;  ///< The camera's motion keys, at times that divide the exposure evenly.

  Array<View> views;  ///< If the film holds a stack of views, these take the place of the camera and the seed.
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
  visit("vertex_extras", sets.vertex_extras...);
  visit("tangents", sets.tangents...);
  visit("materials", sets.materials...);
  visit("volumes", sets.volumes...);
  visit("textures", sets.textures...);
  visit("texels", sets.texels...);
  visit("srgb_to_linear", sets.srgb_to_linear...);
  visit("albedos", sets.albedos...);
  visit("lights", sets.lights...);
  visit("light_cdf", sets.light_cdf...);
  visit("local_light_bounds", sets.local_light_bounds...);
  visit("first_lights", sets.first_lights...);
  visit("light_nodes", sets.light_nodes...);
  visit("light_leaves", sets.light_leaves...);
  visit("environment_cdf", sets.environment_cdf...);
  visit("glass_portals", sets.glass_portals...);
  visit("light_options", sets.light_options...);
  visit("lamp_nodes", sets.lamp_nodes...);
  visit("light_profiles", sets.light_profiles...);
  visit("object_extras", sets.object_extras...);
  visit("curve_points", sets.curve_points...);
  visit("attributes", sets.attributes...);
  visit("attribute_values", sets.attribute_values...);
  visit("texture_steps", sets.texture_steps...);
  visit("texture_constants", sets.texture_constants...);
  visit("volume_details", sets.volume_details...);
  visit("grid_nodes", sets.grid_nodes...);
  visit("grid_cells", sets.grid_cells...);
  visit("grid_values", sets.grid_values...);
  visit("tracks", sets.tracks...);
  visit("motion_keys", sets.motion_keys...);
  visit("vertex_keys", sets.vertex_keys...);
  visit("cameras", sets.cameras...);
  visit("views", sets.views...);
}

/// Names the cheapest of the hit filters in accel/ that is correct for a class of rays in a scene.
enum class HitFilterKind : uint8_t {
  accept_all,      ///< Every surface is opaque, and every shape is a triangle, a sphere or a disk.
  constant_alpha,  ///< Like `accept_all`, except that some materials have a constant opacity.
  general,         ///< The full AlphaTest is needed.
};

/// How direct light is sampled: by multiple importance sampling (MIS) of both techniques, by next-event estimation
/// alone, or by BSDF sampling alone. Light that only one technique can find is always left to that one.
enum class Strategy : uint8_t { both, lights, materials };

/// Whether paths are guided. With `automatic`, a few pilot paths decide.
enum class Guiding : uint8_t { automatic, on, off };

/// What the image shows in place of radiance. See debug_views.h.
enum class DebugView : uint8_t { off, normals, uvs, ids, cost, nans, solid };

struct SampleId {
  uint32_t pixel;  ///< In the camera's whole image.
  uint32_t index;
  uint32_t view = 0;  ///< In a stack of views.
};

/// The part of a scene that is small enough to be a kernel argument, and so needs no upload.
struct SceneConstants {
  Camera camera{};  ///< The camera in the middle of the exposure.
  FilmShape film{};
  MediumStack camera_media{};  ///< The solids that the camera is inside.
  Environment environment{};
  /// Where the environment's tables start in `environment_cdf`, which also keeps those of earlier maps. In a SceneView
  /// that array starts there.
  uint32_t first_environment_cdf = 0;
  Background background{};
  Vec4 atmosphere{0};  ///< The centre and the radius of the ball that the medium of volume 0 fills.
  float firefly_clamp = infinity;
  float sample_clamp = infinity;
  float occlusion_distance = 0;
  uint32_t seed = 0;
  uint32_t max_bounces = 0;
  uint32_t roulette_after = 0;
  /// If not 0, a white matte material through which random walks come out. It follows the scene's own.
  uint32_t subsurface_exit_material = 0;
  uint32_t sun_count = 0;
  uint32_t first_local_light = 0;  ///< The lights before it are the suns and the environment map.
  /// The kinds of glass that the shadow rays of each kind of light pass, as masks of ShadowRay flags.
  uint32_t glass_for_delta_lights = 0, glass_for_area_lights = 0, glass_for_infinite_lights = 0;
  /// The root node of the world BLAS: the bottom-level BVH whose triangles are already in world space.
  uint32_t world_blas_root = 0;
  /// The root node of the TLAS: the top-level BVH, whose leaves are instances.
  uint32_t tlas_root = 0;
  KernelFeatures features = KernelFeatures::basic;  ///< The features that the scene uses.
  Strategy strategy = Strategy::both;
  Guiding guiding = Guiding::off;
  DebugView debug_view = DebugView::off;
  HitFilterKind camera_ray_filter = HitFilterKind::accept_all;
  HitFilterKind other_ray_filter = HitFilterKind::accept_all;
  /// Whether shadow rays may cross some surfaces: invisible boundaries of media, or those hidden by a higher priority.
  /// It is also set if there are detailed media, which need the same stage.
  bool has_null_surfaces = false;
  bool has_touching_solids = false;  ///< Whether a face of one solid may lie on a face of another.
  bool has_blind_pixels = false;     ///< Whether a camera's lens may leave a part of its image uncovered.
  bool has_transparent_background = false;
  bool has_free_thin_walls = false;  ///< Whether passing through a clear thin wall is no bounce.
  bool has_hidden_objects = false;   ///< Whether any object is hidden from the camera or from shadow rays.
  bool is_reference_pass = false;    ///< See for_reference_pass().
  /// Whether all emitting shapes light the reference pass, since nothing else would.
  bool has_only_emitters = false;
  bool has_unscaled_refraction = false;
  BounceCounts bounce_limits{};

  /// Whether refraction divides radiance by eta^2.
  template <KernelFeatures compiled>
  TWINRAY_HD bool refraction_scales_radiance() const {
    return !has(compiled, KernelFeatures::path_history) || !has_unscaled_refraction;
  }

  /// Returns a sample of one of the film's pixels.
  TWINRAY_HD SampleId sample_at(uint32_t film_pixel, uint32_t index) const {
    const uint32_t view = film.views > 1 ? film_pixel / film.view_pixels() : 0;
    return {film.pixel_in_image(film_pixel - view * film.view_pixels(), camera.width), index, view};
  }

  /// Whether samples need postprocessed() before they enter the film.
  TWINRAY_HD bool needs_postprocessing() const {
    return debug_view == DebugView::nans || sample_clamp < infinity || has_blind_pixels || film.layers.count() > 0;
  }
  /// Whether whole paths are traced. Most debug views need only the camera ray.
  TWINRAY_HD bool follows_paths() const { return debug_view == DebugView::off || debug_view == DebugView::nans; }

  bool operator==(const SceneConstants&) const = default;
};

template <typename T>
using ReadOnly = Span<const T>;

/// The part of the path guide that is a kernel argument. See guiding/guide.h.
struct GuideConstants {
  Vec3 corner{0};          ///< The lowest corner of the cube that the octrees divide.
  float inverse_side = 0;  ///< 1 over the length of that cube's side.
  /// 1 over the radiance of a typical pixel. The guide measures all light in that unit, so it works at any exposure.
  float inverse_unit = 0;
  float shadow_gain = 0;  ///< The scale of Russian roulette for shadow rays, or 0 for none.
};

/// The path guide. It has no cells where paths are not guided.
struct GuideView : GuideConstants {
  Span<const GuideNode> nodes;
  Span<const GuideCell> cells;
};

/// All that a kernel sees of a scene. It points into host memory on the CPU, and at the uploaded copies on the GPU.
struct SceneView : SceneArrays<ReadOnly>, SceneConstants {
  GuideView guide{};

  void set_guide(const GuideView& trained) {
    guide = trained;
    if (!guide.cells.empty()) features |= KernelFeatures::guiding;
  }
  TWINRAY_HD Sampler sampler_of(SampleId sample) const {
    return {views.empty() ? seed : views[sample.view].seed, sample.pixel, sample.index};
  }

  /// Makes this the scene of one view of its stack, as if that were rendered alone. Without a stack it does nothing.
  TWINRAY_HD void choose_view(uint32_t view) {
    if (views.empty()) return;
    camera = views[view].camera;
    seed = views[view].seed;
    film.views = 1;
    views = {};
  }

  /// Returns the scene with only its shadow catchers and its lights, as lights_reference_pass() has them. A sample that
  /// has reached a catcher is traced again in that scene, and the shadow is the ratio of the two results.
  SceneView for_reference_pass() const {
    SceneView reference = *this;
    reference.is_reference_pass = reference.has_hidden_objects = true;
    reference.camera_ray_filter = reference.other_ray_filter = HitFilterKind::general;
    return reference;
  }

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
  view.environment_cdf = view.environment_cdf.from(constants.first_environment_cdf);
  return view;
}

}  // namespace twinray::kernel
