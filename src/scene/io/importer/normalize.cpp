#include "scene/io/importer/normalize.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "scene/common/keyframes.h"
#include "scene/common/sampled_animation.h"
#include "scene/query/backdrop.h"
#include "scene/query/subject.h"

namespace twinray::io {
namespace {

/// Moves `center` to the origin, and then scales.
struct Similarity {
  DVec3 center;
  float scale;

  Vec3 point(DVec3 position) const { return (position - center) * double{scale}; }

  Camera moved(Camera camera, std::optional<DVec3> exact_position = {}) const {
    if (camera.position && camera.look_at) {
      const DVec3 ahead = DVec3(*camera.look_at) - DVec3(*camera.position);
      const DVec3 position = exact_position.value_or(*camera.position);
      camera.position = point(position);
      camera.look_at = point(position + ahead);
    } else {
      if (camera.position) camera.position = point(*camera.position);
      if (camera.look_at) camera.look_at = point(*camera.look_at);
    }
    return camera;
  }
};

/// The animation of a file's camera.
class FittedCameraMotion final : public Animation<Camera> {
 public:
  FittedCameraMotion(SharedAnimation<Camera> inner, Similarity fit) : inner_(std::move(inner)), fit_(fit) {}

  Camera at(Moment moment, const Camera& present) const override {
    // Lengths that the animation sets are in the file's units, and the others have been scaled already.
    Camera marked = present;
    marked.near_plane = -1;
    for (std::optional<float>* length : {&marked.size, &marked.far_plane}) {
      if (*length) *length = -1;
    }
    Camera camera = fit_.moved(inner_->at(moment, marked));
    const auto scale = [&](float& length, float earlier) {
      length = length < 0 ? earlier : min(length * fit_.scale, limits::coordinate);
    };
    scale(camera.near_plane, present.near_plane);
    if (camera.size) scale(*camera.size, present.size.value_or(1));
    if (camera.far_plane) scale(*camera.far_plane, present.far_plane.value_or(1));
    return camera;
  }

  double end() const override { return inner_->end(); }

 private:
  SharedAnimation<Camera> inner_;
  Similarity fit_;
};

/// The camera's fields that are lengths.
constexpr std::array camera_lengths{"size", "aperture", "focus_distance", "near_plane", "far_plane"};

SharedAnimation<Camera> fitted(const Curves& curves, const Similarity& fit) {
  std::vector<Keyframe> keyframes(curves.keyframes().begin(), curves.keyframes().end());
  for (Keyframe& keyframe : keyframes) {
    for (auto& [field, value] : keyframe.values) {
      if (field == "position" || field == "look_at" || field == "focus_point") value = fit.point(value);
      if (field == "f_stop") value /= fit.scale;
      if (std::ranges::count(camera_lengths, field) > 0 && value.x > 0)
        value = Vec3(clamp(value.x * fit.scale, 2e-9f, limits::coordinate));
    }
  }
  return std::make_shared<Keyframes<Camera>>(std::move(keyframes));
}

Camera fitted(Camera camera, const Similarity& fit, std::optional<DVec3> exact_position) {
  camera = fit.moved(camera, exact_position);
  camera.aperture *= fit.scale;
  if (camera.f_stop) *camera.f_stop /= fit.scale;
  if (camera.focus_point) camera.focus_point = fit.point(*camera.focus_point);
  camera.near_plane = min(camera.near_plane * fit.scale, limits::coordinate);
  for (std::optional<float>* length : {&camera.size, &camera.focus_distance, &camera.far_plane}) {
    if (*length) *length = clamp(**length * fit.scale, 2e-9f, limits::coordinate);
  }
  if (const Curves* curves = curves_of(camera.motion)) {
    camera.motion = fitted(*curves, fit);
  } else if (camera.motion) {
    camera.motion = std::make_shared<FittedCameraMotion>(camera.motion, fit);
  }
  return camera;
}

void scale_medium(std::optional<Medium>& medium, float scale) {
  if (!medium) return;
  medium->absorption = min(medium->absorption / scale, Rgb(1e9f));
  medium->scattering = min(medium->scattering / scale, Rgb(1e9f));
  medium->emission = min(medium->emission / scale, Rgb(1e18f));
}

void scale_light(Light& light, float scale) {
  std::visit(
      [&](auto& kind) {
        if constexpr (requires { kind.intensity; }) {
          kind.intensity *= square(scale);
          kind.radius = min(kind.radius * scale, limits::coordinate);
          if (kind.range) kind.range = clamp(*kind.range * scale, 2e-9f, limits::coordinate);
        } else if constexpr (requires { kind.power; }) {
          if (kind.power) *kind.power *= square(scale);
        }
      },
      light);
}

void change_lights(Scene& scene, FirstIds first, const std::function<void(Node&)>& change) {
  for (size_t index = first.node; index < scene.nodes().size(); ++index) {
    if (!scene.nodes()[index].light) continue;
    Node node = scene.nodes()[index];
    change(node);
    scene.set_node(static_cast<NodeId>(index), std::move(node));
  }
}

void change_materials(Scene& scene, FirstIds first, const std::function<void(Material&)>& change) {
  for (size_t index = first.material; index < scene.materials().size(); ++index) {
    Material material = scene.materials()[index];
    change(material);
    if (material.animation) material.animation = material.animation->changed(change);
    scene.set_material(static_cast<MaterialId>(index), std::move(material));
  }
}

/// Takes the rest pose, so that a file has the same size at all times.
Placements shapes_to_fit(const Scene& scene, NodeId top) {
  Placements placements = place_at_rest(scene, top);
  if (const std::optional<Backdrop> backdrop = find_backdrop(scene, placements)) {
    std::erase_if(placements.shapes, [&](const PlacedShape& shape) {
      return shape.node == backdrop->shell.node || shape.node == backdrop->outer_side;
    });
  }
  const auto is_catcher = [](const PlacedShape& shape) { return shape.roles.is_shadow_catcher; };
  if (!std::ranges::all_of(placements.shapes, is_catcher)) std::erase_if(placements.shapes, is_catcher);
  return placements;
}

void fit_to(float length, Scene& scene, FileContents& contents, FirstIds first, NodeId top) {
  Placements placements = shapes_to_fit(scene, top);
  // Far from the origin, floats are too coarse for the box. So it is measured from a point that is about in its middle.
  Bounds bounds = tight_subject_of(placements);
  const bool is_far = !bounds.is_empty() && max_component(abs(bounds.center())) > max_component(bounds.size());
  const Vec3 origin = is_far ? bounds.center() : Vec3(0);
  if (is_far) {
    for (PlacedShape& shape : placements.shapes) shape.world_from_shape.translation -= DVec3(origin);
    bounds = tight_subject_of(placements);
  }
  if (bounds.is_empty()) throw InputError("there is nothing to fit, as nothing is drawn");
  const Similarity fit{DVec3(origin) + DVec3(bounds.center()), length / max_component(bounds.size())};
  if (!(fit.scale <= limits::coordinate))
    throw InputError(fmt::format("it is too small to fit, with a size of {}", max_component(bounds.size())));

  const NodeId near = scene.add_prototype({.transform = Pose{.translate = -origin + 0.0f}, .children = {top}});
  const Pose centring{.translate = -bounds.center() * fit.scale + 0.0f, .scale = Vec3(fit.scale)};
  contents.root.children = {scene.add_prototype({.transform = centring, .children = {near}})};
  contents.fit = {fit.scale, DVec3(centring.translate) - DVec3(origin) * double{fit.scale} + 0.0};

  change_lights(scene, first, [&](Node& node) {
    const auto scale = [&](Light& light) { scale_light(light, fit.scale); };
    scale(node.light.value());
    if (node.light_animation) node.light_animation = node.light_animation->changed(scale);
  });
  change_materials(scene, first, [&](Material& material) {
    scale_medium(material.medium, fit.scale);
    if (auto* principled = std::get_if<Principled>(&material.bsdf_params);
        principled != nullptr && !principled->subsurface.is_always(0))
      principled->subsurface_radius = glm::clamp(principled->subsurface_radius * fit.scale, 2e-9f, 1e9f);
    if (!material.bump_scales) material.bump.value = clamp(material.bump.value * fit.scale, -1e9f, 1e9f);
  });
  scale_medium(contents.environment.medium, fit.scale);
  if (auto& medium = contents.environment.medium) medium->move_grids({glm::dmat3(fit.scale), fit.point(Vec3(0))});
  contents.environment.medium_radius = min(contents.environment.medium_radius * fit.scale, limits::coordinate);

  if (auto& ground = contents.background.ground)
    ground = {ground->height * fit.scale, ground->radius * fit.scale, fit.point(ground->center)};

  const std::vector<DVec3> exact = std::exchange(contents.exact_camera_positions, {});
  const Camera chosen = std::exchange(contents.camera, fitted(contents.camera, fit, std::nullopt));
  for (size_t index = contents.cameras.size(); index-- > 0;) {
    Camera& camera = contents.cameras[index].camera;
    const bool is_chosen = camera == chosen;
    camera = fitted(camera, fit, exact.empty() ? std::nullopt : std::optional(exact[index]));
    if (is_chosen) contents.camera = camera;
  }
}

}  // namespace

void normalize(Scene& scene, FileContents& contents, FirstIds first, const Normalization& normalization) {
  // The root may have a light or a transform of its own, which the changes below must reach.
  std::optional<NodeId> top;
  if (normalization.fit || contents.root.light) {
    top = scene.add_prototype(std::exchange(contents.root, {}));
    contents.root.children = {*top};
  }
  if (!normalization.has_lights) {
    change_lights(scene, first, [](Node& node) { node.light.reset(); });
    if (contents.is_model) contents.environment = {};
    contents.has_physical_lights = false;
  }
  if (normalization.fit) fit_to(*normalization.fit, scene, contents, first, top.value());
  if (normalization.is_two_sided) {
    change_materials(scene, first, [](Material& material) {
      // The back of a face that was never to be seen has no material of its own, so it takes that of the front.
      material.emits_both_sides = material.emits_both_sides || material.cull_back;
      material.cull_back = material.one_sided = false;
    });
  }
}

}  // namespace twinray::io
