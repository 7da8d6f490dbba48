#include "app/viewer/workspace/actions.h"

#include <algorithm>

#include "app/viewer/edit/assembly.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/edit/scene_queries.h"
#include "base/error.h"
#include "base/lowercase.h"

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

Bounds bounds_at(const Workspace& workspace, const NodePath& path) {
  constexpr uint64_t max_shapes = 1 << 21;
  return subtree_geometry(workspace.document.scene(), path, max_shapes).bounds;
}

/// Makes an image the base colour of the selection's material.
void texture_selection(Scene& scene, const NodePath& selection, const SharedImage& image) {
  if (selection.empty()) throw InputError("nothing is selected");
  if (!material_at(scene, selection)) give_own_material(scene, selection);
  const MaterialId id = material_at(scene, selection).value();
  Material material = scene.material(id);
  const auto set_color = [&](auto& bsdf) {
    if constexpr (requires { bsdf.color.texture; }) {
      bsdf.color = {Rgb(1), Texture{.image = image}};
    } else {
      throw InputError("its material has no colour of its own");
    }
  };
  std::visit(set_color, material.bsdf_params);
  scene.set_material(id, std::move(material));
}

void ask_what_image_is_for(Workspace& workspace, const std::filesystem::path& path) {
  using Use = std::function<void(Scene&, const NodePath&, const SharedImage&)>;
  const auto answer = [&](const std::string& label, const Use& use) -> Question::Answer {
    const auto apply = [&workspace, label, use](const SharedImage& image) {
      edit_in_one_step(workspace, label,
                       [&](Scene& scene, const NodePath& selection) { use(scene, selection, image); });
    };
    return {label, [&workspace, path, apply] { workspace.load_image(path, apply); }};
  };
  const auto light = [](Scene& scene, const NodePath& /*selection*/, const SharedImage& image) {
    scene.environment.image = image;
    scene.environment.sky.reset();
    scene.environment.color = Rgb(0);
  };
  const auto back = [](Scene& scene, const NodePath& /*selection*/, const SharedImage& image) {
    scene.background = {.image = image};
  };
  Question question{"Use the image",
                    "What is " + path.filename().string() + " for?",
                    {{"Compare", [&workspace, path] { workspace.compare_with_file(path); }},
                     answer("Environment", light),
                     answer("Background", back)}};
  if (!workspace.document.selection().empty()) question.answers.push_back(answer("Texture", texture_selection));
  question.answers.push_back({"Cancel"});
  workspace.prompts.questions.push_back(std::move(question));
}

void frame(Workspace& workspace, const NodePath& path) {
  const Bounds subject = bounds_at(workspace, path);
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

void group_selection(Workspace& workspace) {
  edit_in_one_step(workspace, "Group " + selection_label(workspace),
                   [](Scene& scene, NodePath& selection) { selection = group(scene, selection); });
}

void ungroup_selection(Workspace& workspace) {
  edit_in_one_step(workspace, "Ungroup " + selection_label(workspace),
                   [](Scene& scene, NodePath& selection) { ungroup(scene, std::exchange(selection, {})); });
}

void make_selection_unique(Workspace& workspace) {
  edit_in_one_step(workspace, "Make " + selection_label(workspace) + " unique",
                   [](Scene& scene, const NodePath& selection) { make_unique(scene, selection); });
}

void drop_selection_to_ground(Workspace& workspace) {
  edit_in_one_step(workspace, "Drop " + selection_label(workspace), drop_to_ground);
}

void reparent_node(Workspace& workspace, const NodePath& path, const NodePath& parent) {
  const Scene& present = workspace.document.scene();
  if (!is_valid_path(present, path) || (!parent.empty() && !is_valid_path(present, parent))) return;
  edit_in_one_step(workspace, "Reparent " + label_of(present, path.back()),
                   [&](Scene& scene, NodePath& selection) { selection = reparent(scene, path, parent); });
}

void add_softbox_for_selection(Workspace& workspace) {
  const Bounds subject = bounds_at(workspace, workspace.document.selection());
  const View view = view_of(workspace.movable_camera(), workspace.aspect());
  edit_in_one_step(workspace, "Add softbox",
                   [&](Scene& scene, NodePath& selection) { selection = add_softbox(scene, subject, view); });
}

void focus_on_selection(Workspace& workspace) {
  const Scene& scene = workspace.document.scene();
  const std::optional<size_t> named = workspace.viewpoint.named(scene);
  NamedCamera chosen = named ? scene.cameras[*named] : NamedCamera{"", scene.camera};
  chosen.camera.focus_node.clear();
  chosen.camera.focus_point = bounds_at(workspace, workspace.document.selection()).center();
  workspace.document.close_step();
  edit_camera(workspace, "Focus on " + selection_label(workspace), chosen, "focus_point");
  workspace.document.close_step();
}

void take_dropped_file(Workspace& workspace, const std::filesystem::path& path) {
  if (std::ranges::count(readable_image_extensions(), lowercase_extension(path)) > 0)
    return ask_what_image_is_for(workspace, path);
  if (std::ranges::count(scene_extensions(), lowercase_extension(path)) == 0 || lowercase_extension(path) == ".json")
    return workspace.file.open(path);
  workspace.prompts.questions.push_back({"Import or open?",
                                         "Importing adds " + path.filename().string() + " to this scene.",
                                         {{"Import", [&workspace, path] { workspace.file.import(path); }},
                                          {"Open", [&workspace, path] { workspace.file.open(path); }},
                                          {"Cancel"}}});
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
