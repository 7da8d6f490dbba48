#pragma once

#include "render/kernel/bsdf/glass_crossing.h"
#include "render/kernel/cameras/camera.h"
#include "render/kernel/data/motion.h"
#include "render/kernel/guiding/training.h"

// The state of a path between the stages of the integrator. It is made of records of 16 bytes, and one list of those
// gives both the struct that the stages work on and the arrays of the GPU's queues (see cuda/wavefront/queues.h). A
// queue has an array for a record only if the kernels have the `features` that the record names.

namespace twinray::kernel {

/// A struct that has the members of all of the records.
template <typename... Records>
struct RecordList : Records... {};

struct alignas(16) PathOrigin {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  Vec3 origin{0};
  uint32_t slot = 0;  ///< The schedule's own number for the path's sample. The stages only pass it on.
};

struct alignas(16) PathDirection {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  Vec3 direction{0};          ///< A unit vector.
  float bsdf_pdf = infinity;  ///< With which the direction was sampled, for MIS. Glass that shadow rays pass keeps it.
};

struct alignas(16) PathWeight {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  Rgb throughput{1};
  /// Scales the throughput for Russian roulette. Its magnitude is the product of the squared relative IORs (pbrt's
  /// etaScale), and of the pixel_sensitivity() once the guide has estimated that. It is negative from then on.
  float roulette_scale = 1;
};

struct alignas(16) PathLightHint {
  static constexpr KernelFeatures features = KernelFeatures::general_lights;
  LightSampleHint light_hint{};  ///< With which the last light was sampled, for MIS.
};

struct alignas(16) PathGlass {
  static constexpr KernelFeatures features = KernelFeatures::clear_glass;

  GlassCrossing glass{};
};

/// What the camera sees along a path so far. Only scenes with KernelFeatures::compositing follow it.
enum class PathView : uint8_t {
  direct,
  through_wall,    ///< It has passed only clear thin walls.
  through_solids,  ///< It has passed only clear glass, and has been refracted.
  scattered,
  on_catcher,  ///< It has reached a shadow catcher while it could still have reached the background.
};

struct alignas(16) PathHistory {
  static constexpr KernelFeatures features = KernelFeatures::path_history;
  uint8_t is_specular = 1;       ///< Whether every bounce so far was specular.
  uint8_t has_wavelength = 0;    ///< Whether dispersion has left it the colour of its one wavelength.
  uint16_t portal_vertices = 0;  ///< How many had a fair chance of sampling a glass portal.
  uint32_t uncounted = 0;        ///< How many went straight through a surface, and do not count towards the limit.
  BounceCounts bounces_by_kind{};
  PathView view = PathView::direct;
  uint8_t scatterings = 0;        ///< As in LightRoute.
  bool seeks_only_light = false;  ///< It has passed an object that casts no shadow, and ends at the next that does.
  bool has_met_lamp = false;      ///< The camera sees a lamp, and nothing behind it.
};

struct alignas(16) PathMedia {
  static constexpr KernelFeatures features = KernelFeatures::media;
  MediumStack medium_stack{};  ///< Around the ray's origin; and after the media stage, around its end.
};

/// What the media stage found along the ray, for shading.
struct alignas(16) MediumSample {
  static constexpr KernelFeatures features = KernelFeatures::media;
  Rgb emitted_on_the_way{0};      ///< By the null surfaces and the lamps that the ray passed, times the throughput.
  float scattered_at = infinity;  ///< The distance at which a medium scatters the ray, if one does.
};

/// It is set from the vertex that sends a path under a surface until the one at which the path comes out.
struct alignas(16) PathSubsurface {
  static constexpr KernelFeatures features = KernelFeatures::subsurface;
  Rgb subsurface_color{0};
  uint32_t subsurface_material = none;
};

using PathRecords = RecordList<PathOrigin, PathDirection, PathWeight, PathLightHint, PathGlass, PathHistory, PathMedia,
                               MediumSample, PathSubsurface>;

struct Path : PathRecords {
  uint32_t bounce = 0;  ///< The number of scattering events so far. The queues do not store it.

  TWINRAY_HD Ray ray() const { return {origin, direction}; }

  /// The bounces that count towards the limit.
  TWINRAY_HD uint32_t depth() const { return bounce - uncounted; }
};

struct alignas(16) ShadowOrigin {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  Vec3 origin{0};
  float limit = infinity;
};

struct alignas(16) ShadowDirection {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  Vec3 direction{0};
  uint32_t slot = 0;  ///< That of its path.
};

struct alignas(16) ShadowRadiance {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  Rgb radiance{0};  ///< What the path gains if nothing is in the way.
  /// The kinds of glass that the ray passes, and `needs_stage`. If it passes any, the bits from `uncounted_shift` on
  /// hold how many of its path's bounces do not count towards the limit.
  uint32_t flags = 0;

  static constexpr uint32_t uncounted_shift = 9;

  /// The flag of a ray that needs the TransmittanceStage even if it hits nothing. It is above the kinds of glass.
  static constexpr uint32_t needs_stage = 1 << 8;
};

using ShadowRecords = RecordList<ShadowOrigin, ShadowDirection, ShadowRadiance, PathMedia>;

/// The shadow ray of next-event estimation, with the light that it carries.
struct ShadowRay : ShadowRecords {
  TWINRAY_HD Ray ray() const { return {origin, direction, limit}; }

  TWINRAY_HD void set_ray(const Ray& ray) {
    origin = ray.origin;
    direction = ray.direction;
    limit = ray.limit;
  }
};

/// What shading adds to a path's radiance, and which rays it wants traced.
struct ShadeResult {
  Rgb emitted{0};
  ShadowRay shadow;
  bool continues = false;      ///< The path holds its next ray.
  bool is_background = false;  ///< The camera looks at a transparent background.

  TWINRAY_HD bool has_shadow_ray() const { return !is_zero(shadow.radiance); }
};

/// What a bounce hit and did. Only path traces and the guide's training read it, so the other kernels compile it away.
struct BounceRecord {
  enum class Event : uint8_t { escaped, absorbed, limit, reflected, transmitted, scattered };

  Event event = Event::escaped;
  Hit hit;                   ///< The first that is not on a null surface. In a medium it has only a distance.
  uint32_t material = none;  ///< For a Mix, the part that was chosen.
  uint32_t light = none;
  float light_pdf = 0;
  Ray shadow_ray{};
  Rgb direct{0};  ///< The light of the shadow ray, before media or surfaces have taken any of it.
  TrainingVertex training{};
};

template <typename TimePolicy>
TWINRAY_HD TimePolicy time_of(const SceneView& scene, SampleId sample) {
  return TimePolicy::of(scene.sampler_of(sample));
}

/// A path's ray as it is traced: the camera's ends at the far plane.
template <typename TimePolicy>
TWINRAY_HD Ray ray_to_trace(const SceneView& scene, Vec3 origin, Vec3 direction, uint32_t bounce, TimePolicy time) {
  return {origin, direction, bounce == 0 ? clipped_length(camera_at(scene, time), direction) : infinity};
}

}  // namespace twinray::kernel
