#include "app/viewer/workspace/camera_actions.h"

#include <algorithm>

#include "app/viewer/edit/light_outline.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/edit/scene_queries.h"
#include "app/viewer/workspace/actions.h"
#include "scene/common/keyframes.h"

namespace twinray::viewer {
namespace {

void frame(Workspace& workspace, const Bounds& subject) {
  workspace.navigate([&](const Camera& camera) { return frame_subject(camera, subject, workspace.aspect()); });
}

/// Moves the view forwards past whatever hides the middle of its subject, such as the wall of a room that it has left.
void pass_obstacles(Workspace& workspace, const Bounds& subject, int most) {
  const Camera view = workspace.camera();
  if (most == 0 || view.projection != Projection::perspective) return;
  workspace.send();
  workspace.rendering.thread().pick(Vec2(0.5f), [=, &workspace](const Picked& hit) {
    if (hit.path.empty() || workspace.camera() != view) return;
    const double distance = pivot_distance(view);
    const double remaining = distance - length(hit.position - view.position.value());
    const auto is_selected = [&](const NodePath& path) { return std::ranges::count(hit.path, path.back()) > 0; };
    if (remaining < 0.02 * distance || subject.overlaps({hit.position, hit.position}) ||
        std::ranges::any_of(workspace.document.selected(), is_selected))
      return;
    workspace.navigate([&](const Camera& camera) { return dolly(camera, 0.99 * remaining / distance); });
    pass_obstacles(workspace, subject, most - 1);
  });
}

void focus_on(Workspace& workspace, Vec3 point) {
  NamedCamera chosen = workspace.viewpoint.chosen(workspace.document.scene());
  chosen.camera.focus_node.clear();
  chosen.camera.focus_point = point;
  workspace.document.close_step();
  edit_camera(workspace, "Focus", chosen);
  workspace.document.close_step();
  const bool is_pinhole = chosen.camera.aperture == 0 && !chosen.camera.f_stop;
  workspace.notices.add(Severity::info,
                        is_pinhole ? "Focused. To blur the rest, set an f-stop on the Camera page" : "Focused");
}

}  // namespace

void frame_selection(Workspace& workspace) {
  Bounds subject = selection_bounds(workspace);
  // A light is seen together with what it is aimed at.
  for (const NodePath& path : workspace.document.selected()) {
    for (const LightPart& part : outline_of_light(workspace.document.scene(), path, 0)) {
      for (const DVec3 point : part.line)
        subject.extend(Vec3(is_finite(Vec3(point)) ? point : DVec3(subject.center())));
    }
  }
  frame(workspace, subject);
  if (!workspace.document.selected().empty()) pass_obstacles(workspace, subject, 8);
}

void frame_everything(Workspace& workspace) {
  frame(workspace, subtree_geometry(workspace.document.scene(), {}, max_framed_shapes).bounds);
}

void view_from(Workspace& workspace, Side side) {
  workspace.navigate([side](const Camera& camera) { return look_from(camera, side); });
}

void view_next_camera(Workspace& workspace) {
  const Scene& scene = workspace.document.scene();
  const std::optional<size_t> named = workspace.viewpoint.named(scene);
  const size_t next = named ? *named + 1 : 0;
  workspace.viewpoint.choose(next < scene.cameras.size() ? std::optional(next) : std::nullopt);
}

void toggle_camera_lock(Workspace& workspace) {
  Viewpoint& viewpoint = workspace.viewpoint;
  viewpoint.moves_camera = !viewpoint.moves_camera;
  if (viewpoint.moves_camera) viewpoint.choose(viewpoint.named(workspace.document.scene()));
}

void edit_camera(Workspace& workspace, const std::string& label, NamedCamera edited) {
  const std::optional<size_t> named = workspace.viewpoint.named(workspace.document.scene());
  const Camera before = workspace.viewpoint.chosen(workspace.document.scene()).camera;
  if (before.motion && !edited.camera.motion) edited.camera.follows.clear();
  workspace.edit(label, [&](Scene& scene, NodePath& /*selection*/) {
    if (named && named == scene.chosen_camera()) scene.camera_name = edited.name;
    if (named) scene.cameras[*named].name = edited.name;
    set_camera(scene, named, edited.camera);
  });

  const Camera& after = edited.camera;
  const bool has_moved = after.position != before.position || after.look_at != before.look_at || after.up != before.up;
  if (!workspace.viewpoint.is_free() || has_moved) return workspace.viewpoint.choose(named);
  Camera view = workspace.camera();
  for_each_field(view, [&](const auto& field, auto& value) {
    if (after.*field.member != before.*field.member) value = after.*field.member;
  });
  if (!find_problem(view)) workspace.viewpoint.move_to(view);
}

void focus_on_selection(Workspace& workspace) { focus_on(workspace, selection_bounds(workspace).center()); }

void focus_at(Workspace& workspace, Vec2 point) {
  workspace.send();
  workspace.rendering.thread().pick(point, [&workspace](const Picked& hit) {
    if (hit.path.empty()) return workspace.notices.add(Severity::warning, "There is nothing there to focus on");
    focus_on(workspace, hit.position);
  });
}

void set_camera_to_view(Workspace& workspace) {
  const Scene& present = workspace.document.scene();
  if (workspace.viewpoint.is_free() && !workspace.viewpoint.named(present) &&
      curves_of(present.camera.motion) != nullptr)
    return workspace.move_camera_to(workspace.camera());
  const bool is_animated = present.camera.motion || !present.camera.follows.empty();
  if (is_animated && std::ranges::count(present.cameras, present.camera, &NamedCamera::camera) == 0 &&
      workspace.camera() != present.camera) {
    return workspace.notices.add(Severity::warning,
                                 "Not changed: the scene camera is animated. Add the view to the cameras, or remove "
                                 "the animation in the inspector");
  }
  if (const Camera view = workspace.camera(); view != workspace.document.scene().camera) {
    workspace.edit_in_one_step("Set the camera", [&](Scene& scene, NodePaths& /*selected*/) {
      const std::optional<size_t> named = workspace.viewpoint.named(scene);
      follow_image_size(scene.camera, view, scene.settings);
      scene.camera = view;
      scene.camera_name = named ? std::optional(scene.cameras[*named].name) : std::nullopt;
    });
  }
  workspace.viewpoint.choose({});
}

void add_view_to_cameras(Workspace& workspace) {
  Camera view = workspace.camera();
  view.motion = nullptr;
  view.follows.clear();
  workspace.edit_in_one_step("Add a camera", [&](Scene& scene, NodePaths& /*selected*/) {
    workspace.viewpoint.choose(add_camera(scene, view));
  });
}

}  // namespace twinray::viewer
