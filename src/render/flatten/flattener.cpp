#include "render/flatten/flattener.h"

#include "base/error.h"
#include "render/flatten/camera.h"
#include "render/flatten/camera_media.h"
#include "render/flatten/geometry/analytic_shapes.h"
#include "render/flatten/geometry/motion.h"
#include "render/flatten/lights/lights.h"
#include "render/flatten/shading/materials.h"
#include "scene/query/named_nodes.h"
#include "scene/query/subject.h"

namespace twinray {
namespace {

kernel::Strategy flatten_strategy(Strategy strategy) {
  if (strategy == Strategy::both) return kernel::Strategy::both;
  return strategy == Strategy::lights ? kernel::Strategy::lights : kernel::Strategy::materials;
}

kernel::Guiding flatten_guiding(Guiding guiding) {
  if (guiding == Guiding::automatic) return kernel::Guiding::automatic;
  return guiding == Guiding::on ? kernel::Guiding::on : kernel::Guiding::off;
}

kernel::DebugView flatten_debug_view(DebugView view) {
  using Flat = kernel::DebugView;
  constexpr std::array views{Flat::off, Flat::normals, Flat::uvs, Flat::ids, Flat::cost, Flat::nans, Flat::solid};
  return views.at(static_cast<size_t>(view));
}

/// Whether a material can emit. Any mix counts, since it may emit through its parts.
bool may_emit(const Material& material) {
  return !material.emission.is_always(Rgb(0)) || std::holds_alternative<Mix>(material.bsdf_params);
}

bool have_displacements_changed(const Scene& scene, std::span<const Material> before) {
  return !std::ranges::equal(scene.materials(), before, [](const Material& a, const Material& b) {
    return a.displacement == b.displacement && a.displacement_midlevel == b.displacement_midlevel;
  });
}

/// Returns the shutter for the motion blur of nodes. It is the default shutter if no node is blurred, so that a change
/// of time alone does not make the geometry dirty.
Shutter shutter_for_nodes(const Scene& scene) {
  const auto is_animated = [](const Node& node) { return node.motion || node.deformation; };
  return scene.shutter().blurs() && std::ranges::any_of(scene.nodes(), is_animated) ? scene.shutter() : Shutter();
}

}  // namespace

bool Flattener::update(const Scene& scene, const BvhBuilder& build, kernel::FilmShape film,
                       std::span<const CameraView> views) {
  scene.check_settings();
  const Revision revision_before = flat_.revision();
  const kernel::SceneConstants constants_before = flat_.constants;

  DirtyFlags dirty = update_appearance(scene);
  if (std::exchange(light_choice_, scene.settings.light_choice) != scene.settings.light_choice) dirty.lights = true;
  const Shutter shutter = shutter_for_nodes(scene);
  if (std::exchange(shutter_seen_, shutter) != shutter) dirty.geometry = true;
  if (std::exchange(nodes_seen_, scene.nodes_revision()) != scene.nodes_revision()) {
    dirty.geometry = dirty.geometry || shutter.blurs() || !try_to_move(scene);
    if (std::exchange(graph_seen_, scene.graph_revision()) != scene.graph_revision()) graph_index_ = GraphIndex(scene);
    transforms_seen_.assign(scene.transform_revisions().begin(), scene.transform_revisions().end());
    bounds_.reset();
    subject_.reset();
  }
  if (dirty.geometry || dirty.lights) {
    Placements placements = place(scene);
    refiner_.supply(scene, placements.shapes);
    missing_twins_.supply(scene, placements.shapes);
    deformation_blur_.supply(scene, shutter, placements.shapes);
    has_doubled_faces_ = std::ranges::any_of(placements.shapes, &PlacedShape::is_doubled);
    compositing_.set_placements(placements, flat_.arrays);
    if (dirty.geometry) {
      flatten_motion(placements, shutter, flat_.arrays);
      geometry_.update(placements.shapes, material_needs_.meshes, light_groups(), build);
    }
    extras_.update(scene, placements.shapes, material_needs_, geometry_.attributes(), light_groups());
    shape_features_ = features_of_shapes(placements.shapes);
    light_needs_ = flatten_lights(placements, light_groups(), geometry_.object_indices(), environment_.sun(),
                                  light_choice_, flat_);
    glass_.update(placements, flat_);
  }
  update_cameras(scene, views);
  update_constants(scene);
  const RenderSettings& settings = scene.settings;
  if (film.width == 0) film = {0, 0, settings.width, settings.height, film.keeps_squares, 1, film.layers};
  film.views = max(flat_.arrays.views.size(), 1U);
  flat_.constants.film = film;
  compositing_.write(settings, glass_.may_show_background(settings.transparent_glass), flat_.constants);
  if (uint64_t{film.pixels()} * flat_.constants.film.planes() > UINT32_MAX)
    throw InputError("the image is too large for so many light passes; render it in crops");
  return flat_.revision() != revision_before || flat_.constants != constants_before;
}

Flattener::DirtyFlags Flattener::update_appearance(const Scene& scene) {
  const Environment& environment = scene.environment;
  const bool has_new_image = environment_.update(environment, scene.settings.strategy);
  DirtyFlags dirty{.lights =
                       has_new_image || ((environment.image || environment.sky) && environment != environment_seen_)};

  const bool has_new_background = compositing_.set_background(scene.background, environment_.map());
  if (materials_seen_ != scene.materials_revision() || has_new_image || has_new_background ||
      environment.medium != environment_seen_.medium) {
    const MaterialNeeds before = std::exchange(material_needs_, flatten_materials(scene, textures_, flat_.arrays));
    environment_.add_texture(textures_);
    compositing_.add_texture(textures_);
    textures_.commit();
    dirty.geometry = material_needs_.meshes != before.meshes || have_displacements_changed(scene, materials_);
    // Placing the lights also places the detailed media.
    dirty.lights =
        dirty.lights || has(material_needs_.features | before.features, kernel::KernelFeatures::detailed_media);
    subject_.reset();  // The materials decide which shapes count as a backdrop.
    dirty.lights = glass_.set_materials(scene) || dirty.lights || have_emitters_changed(scene);
    materials_seen_ = scene.materials_revision();
    materials_.assign(scene.materials().begin(), scene.materials().end());
  }
  environment_.flatten(flat_);
  environment_seen_ = environment;
  return dirty;
}

bool Flattener::have_emitters_changed(const Scene& scene) const {
  return !std::ranges::equal(scene.materials(), materials_, [](const Material& now, const Material& before) {
    return (!may_emit(now) && !may_emit(before)) || now == before;
  });
}

bool Flattener::try_to_move(const Scene& scene) {
  if (graph_seen_ != scene.graph_revision()) return false;
  std::vector<bool> has_moved(transforms_seen_.size());
  for (size_t node = 0; node < has_moved.size(); ++node)
    has_moved[node] = transforms_seen_[node] != scene.transform_revisions()[node];
  const PartialPlacements moved = graph_index_.place_marked(scene, has_moved);
  const auto has_dependents = [&](const PlacedShape& shape) {
    const kernel::Material& material = flat_.arrays.materials[material_index(shape.material)];
    return material.is_light() || material.is(kernel::Material::detailed_medium) || refinement_of(scene, shape) ||
           shape.is_doubled || glass_.depends_on(shape);
  };
  return moved.lights.empty() && std::ranges::none_of(moved.shapes, has_dependents) && geometry_.try_to_move(moved);
}

void Flattener::update_cameras(const Scene& scene, std::span<const CameraView> views) {
  const RenderSettings& settings = scene.settings;
  const double aspect = settings.aspect();
  kernel::SceneConstants& constants = flat_.constants;
  const auto resolved = [&](const Camera& camera) {
    return focused(camera.is_automatic() ? framed(camera, subject(scene), aspect) : camera, scene, graph_index_);
  };
  const auto flatten = [&](const Camera& camera) { return flatten_camera(resolved(camera), settings); };
  const Camera& first = views.empty() ? scene.camera : views.front().camera;
  camera_ = resolved(first);
  constants.camera = flatten_camera(camera_, settings);
  constants.seed = views.empty() ? settings.seed : views.front().seed;

  const std::vector<kernel::Camera> keys = flatten_camera_motion(first, scene.shutter(), flatten);
  std::vector<kernel::View> stack(views.size() > 1 ? views.size() : 0);
  for (size_t index = 0; index < stack.size(); ++index)
    stack[index] = {flatten(views[index].camera), views[index].seed};
  flat_.arrays.cameras.assign(keys);
  flat_.arrays.views.assign(stack);
  constants.has_blind_pixels = may_have_blind_pixels(constants.camera) ||
                               std::ranges::any_of(keys, may_have_blind_pixels) ||
                               std::ranges::any_of(stack, may_have_blind_pixels, &kernel::View::camera);
}

void Flattener::update_constants(const Scene& scene) {
  const RenderSettings& settings = scene.settings;
  kernel::SceneConstants& constants = flat_.constants;
  constants.max_bounces = settings.max_bounces;
  constants.bounce_limits = kernel::BounceCounts::from(settings.max_diffuse_bounces, settings.max_glossy_bounces,
                                                       settings.max_volume_bounces);
  constants.roulette_after = settings.roulette_after;
  constants.firefly_clamp = settings.firefly_clamp > 0 ? settings.firefly_clamp : infinity;
  const bool clamps_samples = settings.sample_clamp > 0 && settings.debug_view == DebugView::off;
  constants.sample_clamp = clamps_samples ? settings.sample_clamp : infinity;
  constants.strategy = flatten_strategy(settings.strategy);
  constants.debug_view = flatten_debug_view(settings.debug_view);
  const bool may_guide = constants.follows_paths() && flat_.arrays.views.size() == 0;
  constants.guiding = may_guide ? flatten_guiding(settings.guiding) : kernel::Guiding::off;
  constants.has_transparent_background = settings.transparent;
  update_features(settings);
  glass_.write(settings, light_needs_, flat_);
  constants.camera_media =
      has(constants.features, kernel::KernelFeatures::media) ? find_camera_media(flat_.view()) : kernel::MediumStack{};

  constants.atmosphere = {0, 0, 0, max(scene.environment.medium_radius, 1e-9f)};
  if (scene.environment.medium && scene.environment.medium_radius == 0 && scene.environment.medium->grid) {
    constants.atmosphere.w = 4 * limits::coordinate;
  } else if (scene.environment.medium && scene.environment.medium_radius == 0 && !bounds_of_shapes(scene).is_empty()) {
    const Bounds& bounds = bounds_of_shapes(scene);
    constants.atmosphere = {bounds.center(), length(bounds.size()) / 2};
  }
}

void Flattener::update_features(const RenderSettings& settings) {
  using kernel::KernelFeatures;
  kernel::SceneConstants& constants = flat_.constants;
  constants.features = material_needs_.features | light_needs_.features | shape_features_;
  if (settings.transparent || settings.firefly_clamp > 0 || settings.strategy != Strategy::both)
    constants.features |= KernelFeatures::integrator_options;
  if (flat_.arrays.tracks.size() > 0 || flat_.arrays.cameras.size() > 0) constants.features |= KernelFeatures::motion;

  if (has_doubled_faces_) constants.features |= KernelFeatures::alpha_test;
  const bool is_general = has_doubled_faces_ || has(constants.features, KernelFeatures::extra_shapes) ||
                          has(constants.features, KernelFeatures::curves);
  constants.camera_ray_filter = is_general ? kernel::HitFilterKind::general : material_needs_.camera_ray_filter;
  constants.other_ray_filter = is_general ? kernel::HitFilterKind::general : material_needs_.other_ray_filter;
  constants.has_null_surfaces = material_needs_.null_surfaces;
  constants.subsurface_exit_material = material_needs_.subsurface_exit_material;
}

const Bounds& Flattener::subject(const Scene& scene) {
  if (scene.subject) return *scene.subject;
  if (!subject_) subject_ = subject_of(scene);
  return *subject_;
}

const Bounds& Flattener::bounds_of_shapes(const Scene& scene) {
  if (!bounds_) bounds_ = bounds_of(place(scene));
  return *bounds_;
}

}  // namespace twinray
