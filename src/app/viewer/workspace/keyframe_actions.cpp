#include "app/viewer/workspace/keyframe_actions.h"

#include "app/viewer/edit/keying.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/workspace/actions.h"

namespace twinray::viewer {
namespace {

constexpr const char* camera_key_label = "Key the camera";

const Keyframe* key_of_selection(const Document& document) {
  const Scene& scene = document.scene();
  for (const NodePath& path : document.selected()) {
    if (const Keyframe* key = key_at(scene.node(path.back()).motion, scene.time())) return key;
  }
  return nullptr;
}

void edit_selected_nodes(Workspace& workspace, const std::string& label,
                         const std::function<void(Node&, float)>& edit) {
  workspace.edit_in_one_step(label, [&](Scene& scene, const NodePaths& selected) {
    for (const NodePath& path : selected) {
      Node node = scene.node(path.back());
      edit(node, scene.time());
      scene.set_node(path.back(), std::move(node));
    }
    scene.set_time(scene.time());
  });
}

}  // namespace

void key_selection(Workspace& workspace) {
  edit_selected_nodes(workspace, "Key " + selection_label(workspace),
                      [](Node& node, float time) { set_key(node, time); });
}

void key_camera(Workspace& workspace) {
  const std::optional<size_t> named = workspace.viewpoint.named(workspace.document.scene());
  Camera camera = workspace.movable_camera();
  camera.motion = workspace.viewpoint.chosen(workspace.document.scene()).camera.motion;
  workspace.edit_in_one_step(camera_key_label, [&](Scene& scene, NodePaths& /*selected*/) {
    set_key(camera, scene.time());
    set_camera(scene, named, camera);
    workspace.viewpoint.choose(named);
  });
}

void undo_keeping_view(Workspace& workspace) {
  const bool was_camera_key = workspace.document.last_label() == camera_key_label;
  const Camera view = workspace.movable_camera();
  workspace.document.undo();
  if (was_camera_key && workspace.movable_camera() != view) workspace.viewpoint.move_to(view);
}

const Keyframe* present_key(const Workspace& workspace) {
  const Scene& scene = workspace.document.scene();
  const Keyframe* key = key_of_selection(workspace.document);
  return key != nullptr ? key : key_at(workspace.viewpoint.chosen(scene).camera.motion, scene.time());
}

void change_keys(Workspace& workspace, std::optional<Interpolation> interpolation) {
  const std::string label = interpolation ? "Interpolation" : "Remove a key";
  if (key_of_selection(workspace.document) != nullptr)
    return edit_selected_nodes(workspace, label,
                               [&](Node& node, float time) { change_key(node.motion, time, interpolation); });
  workspace.edit_in_one_step(label, [&](Scene& scene, NodePaths& /*selected*/) {
    Camera camera = workspace.viewpoint.chosen(scene).camera;
    change_key(camera.motion, scene.time(), interpolation);
    set_camera(scene, workspace.viewpoint.named(scene), camera.at(scene.time()));
  });
}

}  // namespace twinray::viewer
