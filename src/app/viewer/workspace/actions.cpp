#include "app/viewer/workspace/actions.h"

#include <algorithm>

#include "app/viewer/edit/operations.h"
#include "app/viewer/edit/scene_queries.h"

namespace twinray::viewer {
namespace {

void edit_in_one_step(Workspace& workspace, const std::string& label, const Document::Change& change) {
  workspace.document.close_step();
  workspace.edit(label, change);
  workspace.document.close_step();
}

std::string selection_label(const Workspace& workspace) {
  return label_of(workspace.document.scene(), workspace.document.selection().back());
}

void frame(Workspace& workspace, const NodePath& path) {
  constexpr uint64_t max_shapes = 1 << 21;
  const Bounds subject = subtree_geometry(workspace.document.scene(), path, max_shapes).bounds;
  workspace.navigate([&](const Camera& camera) { return frame_subject(camera, subject, workspace.aspect()); });
}

}  // namespace

void add_node(Workspace& workspace, const Node& node) {
  const Camera camera = workspace.movable_camera();
  edit_in_one_step(workspace, "Add " + node.name, [&](Scene& scene, NodePath& selection) {
    selection = add_at(scene, node, *camera.look_at, pivot_distance(camera) / 10);
  });
}

void duplicate_selection(Workspace& workspace) {
  edit_in_one_step(workspace, "Duplicate " + selection_label(workspace),
                   [](Scene& scene, NodePath& selection) { selection = duplicate(scene, selection); });
}

void delete_selection(Workspace& workspace) {
  edit_in_one_step(workspace, "Delete " + selection_label(workspace),
                   [](Scene& scene, NodePath& selection) { remove(scene, std::exchange(selection, {})); });
}

void select_parent(Workspace& workspace) {
  const NodePath& path = workspace.document.selection();
  if (path.size() > 1) workspace.document.select({path.begin(), path.end() - 1});
}

void toggle_visibility(Workspace& workspace, NodeId id) {
  Node node = workspace.document.scene().node(id);
  node.visible = !node.visible;
  edit_in_one_step(workspace, (node.visible ? "Show " : "Hide ") + label_of(workspace.document.scene(), id),
                   [&](Scene& scene, NodePath& /*selection*/) { scene.set_node(id, node); });
}

void frame_selection(Workspace& workspace) { frame(workspace, workspace.document.selection()); }
void frame_everything(Workspace& workspace) { frame(workspace, {}); }

void view_from(Workspace& workspace, Side side) {
  workspace.navigate([side](const Camera& camera) { return look_from(camera, side); });
}

void view_next_camera(Workspace& workspace) {
  const Scene& scene = workspace.document.scene();
  const std::optional<size_t> named = workspace.viewpoint.named(scene);
  const size_t next = named ? *named + 1 : 0;
  workspace.viewpoint.choose(next < scene.cameras.size() ? std::optional(next) : std::nullopt);
}

void edit_camera(Workspace& workspace, const std::string& label, NamedCamera edited, std::string_view field) {
  const std::optional<size_t> named = workspace.viewpoint.named(workspace.document.scene());
  if (field == "animation") edited.camera.follows.clear();
  workspace.edit(label, [&](Scene& scene, NodePath& /*selection*/) {
    if (named && named == scene.chosen_camera()) scene.camera_name = edited.name;
    if (named) scene.cameras[*named].name = edited.name;
    set_camera(scene, named, edited.camera);
  });

  if (!workspace.viewpoint.is_free() || field == "position" || field == "look_at" || field == "up")
    return workspace.viewpoint.choose(named);
  Camera view = workspace.camera();
  for_each_field(view, [&](const auto& each, auto& value) {
    if (each.name == field) value = edited.camera.*each.member;
  });
  if (!find_problem(view)) workspace.viewpoint.move_to(view);
}

void edit_environment(Workspace& workspace, const std::string& label, Environment edited, std::string_view field) {
  const auto exchange_places = [&](const auto& changed, auto Environment::* other) {
    auto& displaced = workspace.displaced_environment.*other;
    if (changed && edited.*other) displaced = std::exchange(edited.*other, {});
    if (!changed && !(edited.*other)) edited.*other = std::exchange(displaced, {});
  };
  if (field == "sky") exchange_places(edited.sky, &Environment::image);
  if (field == "image") exchange_places(edited.image, &Environment::sky);
  workspace.edit(label, [&](Scene& scene, NodePath& /*selection*/) { scene.environment = edited; });
}

void set_camera_to_view(Workspace& workspace) {
  const Scene& present = workspace.document.scene();
  const bool is_animated = present.camera.motion || !present.camera.follows.empty();
  if (is_animated && std::ranges::count(present.cameras, present.camera, &NamedCamera::camera) == 0 &&
      workspace.camera() != present.camera) {
    return workspace.notices.add(Severity::warning,
                                 "Not changed: the scene camera is animated. Add the view to the cameras, or remove "
                                 "the animation in the inspector");
  }
  if (const Camera view = workspace.camera(); view != workspace.document.scene().camera) {
    edit_in_one_step(workspace, "Set the camera", [&](Scene& scene, NodePath& /*selection*/) {
      const std::optional<size_t> named = workspace.viewpoint.named(scene);
      follow_image_size(scene.camera, view, scene.settings);
      scene.camera = view;
      scene.camera_name = named ? std::optional(scene.cameras[*named].name) : std::nullopt;
    });
  }
  workspace.viewpoint.choose({});
}

void add_view_to_cameras(Workspace& workspace) {
  edit_in_one_step(workspace, "Add a camera", [&, view = workspace.camera()](Scene& scene, NodePath& /*selection*/) {
    workspace.viewpoint.choose(add_camera(scene, view));
  });
}

void switch_device(Workspace& workspace) {
  workspace.rendering.choose_device(workspace.rendering.device() == Device::gpu ? Device::cpu : Device::gpu);
}

void step_frame(Workspace& workspace, int steps) {
  workspace.edit("Time", [steps](Scene& scene, NodePath& /*selection*/) {
    const double fps = scene.settings.fps;
    scene.set_time(static_cast<float>((std::round(scene.time() * fps) + steps) / fps));
  });
}

void step_exposure(Workspace& workspace, int steps) {
  edit_in_one_step(workspace, "Exposure", [steps](Scene& scene, NodePath& /*selection*/) {
    scene.display.exposure += 0.5f * static_cast<float>(steps);
  });
}

}  // namespace twinray::viewer
