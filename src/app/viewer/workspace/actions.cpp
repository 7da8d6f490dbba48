#include "app/viewer/workspace/actions.h"

#include <algorithm>

#include "app/viewer/edit/assembly.h"
#include "app/viewer/edit/navigation.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/edit/scene_queries.h"
#include "base/error.h"
#include "base/lowercase.h"
#include "scene/query/subject.h"

namespace twinray::viewer {
namespace {

/// Edits each of the outermost selected nodes. `edit` may change its path, or empty it to deselect the node.
void edit_each(Workspace& workspace, const std::string& verb, const Document::Change& edit) {
  workspace.edit_in_one_step(verb + " " + selection_label(workspace), [&](Scene& scene, NodePaths& selected) {
    selected = outermost(selected);
    for (NodePath& path : selected) edit(scene, path);
  });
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
      workspace.edit_in_one_step(
          label, Document::of_active([&](Scene& scene, const NodePath& selection) { use(scene, selection, image); }));
    };
    return {label, [&workspace, path, apply] { workspace.assets.load_image(path, apply); }};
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

}  // namespace

std::string selection_label(const Workspace& workspace) {
  const NodePaths& selected = workspace.document.selected();
  return selected.size() == 1 ? label_of(workspace.document.scene(), selected.front().back())
                              : format_count(selected.size(), "node");
}

Bounds selection_bounds(const Workspace& workspace) {
  const Document& document = workspace.document;
  return joint_geometry(document.scene(), document.selected().empty() ? NodePaths{{}} : document.selected(),
                        max_framed_shapes)
      .bounds;
}

void add_node(Workspace& workspace, const Node& node) {
  const Camera camera = workspace.movable_camera();
  workspace.edit_in_one_step("Add " + node.name, [&](Scene& scene, NodePaths& selected) {
    selected = {add_at(scene, node, *camera.look_at, pivot_distance(camera) / 10)};
  });
}

void duplicate_selection(Workspace& workspace) {
  edit_each(workspace, "Duplicate", [](Scene& scene, NodePath& path) { path = duplicate(scene, path); });
}

void delete_selection(Workspace& workspace) {
  edit_each(workspace, "Delete", [](Scene& scene, NodePath& path) { remove(scene, std::exchange(path, {})); });
}

void group_selection(Workspace& workspace) {
  workspace.edit_in_one_step("Group " + selection_label(workspace),
                             [](Scene& scene, NodePaths& selected) { selected = {group(scene, outermost(selected))}; });
}

void ungroup_selection(Workspace& workspace) {
  workspace.edit_in_one_step("Ungroup " + selection_label(workspace), [](Scene& scene, NodePaths& selected) {
    for (const NodePath& path : outermost(std::exchange(selected, {}))) {
      for (const NodeId child : scene.node(path.back()).children)
        selected.push_back(extended({path.begin(), path.end() - 1}, child));
      ungroup(scene, path);
    }
  });
}

void make_selection_unique(Workspace& workspace) { edit_each(workspace, "Make unique:", make_unique); }
void drop_selection_to_ground(Workspace& workspace) { edit_each(workspace, "Drop", drop_to_ground); }

void apply_preset_to_selection(Workspace& workspace, const MaterialPreset& preset) {
  workspace.edit_in_one_step(preset.material.name + " on " + selection_label(workspace),
                             [&](Scene& scene, const NodePaths& selected) { apply_preset(scene, selected, preset); });
}

void reparent_node(Workspace& workspace, const NodePath& path, const NodePath& parent) {
  const Scene& present = workspace.document.scene();
  if (!is_valid_path(present, path) || (!parent.empty() && !is_valid_path(present, parent))) return;
  if (!workspace.document.is_selected(path)) workspace.document.select(path);
  edit_each(workspace, "Reparent", [&](Scene& scene, NodePath& each) { each = reparent(scene, each, parent); });
}

void add_softbox_for_selection(Workspace& workspace) {
  const Bounds selected = selection_bounds(workspace);
  const bool has_size = !workspace.document.selected().empty() && !is_zero(selected.size());
  const View view = view_of(workspace.movable_camera(), workspace.aspect());
  workspace.edit_in_one_step("Add softbox", [&](Scene& scene, NodePaths& paths) {
    const Bounds subject = has_size ? selected : subject_of(scene);
    paths = {add_softbox(scene, subject.is_empty() ? selected : subject, view)};
  });
  workspace.notices.add(Severity::info, "Added a softbox, above and to the left of the view. F shows it");
}

void put_scene_on_white(Workspace& workspace) {
  workspace.edit_in_one_step("Put on white", [](Scene& scene, NodePaths& /*selected*/) { put_in_studio(scene); });
}

void show_next_variant(Workspace& workspace) {
  workspace.file.when_idle([&workspace] {
    const std::optional<VariantSource> source =
        find_variants(workspace.document.scene(), workspace.document.selection());
    if (!source) return workspace.notices.add(Severity::warning, "There is no model with material variants here");
    if (source->node && workspace.document.scene().node(*source->node).material)
      return workspace.notices.add(Severity::warning,
                                   "The model's own material hides its variants; set Material to its default first");
    const std::optional<size_t> chosen = source->chosen();
    workspace.file.switch_variant(*source, chosen ? (*chosen + 1) % source->file->variants.size() : 0);
  });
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
  const NodePath path = workspace.document.selection();
  if (path.size() > 1) workspace.document.select({path.begin(), path.end() - 1});
}

void select_everything(Workspace& workspace) {
  NodePaths paths;
  for (const NodeId id : workspace.document.scene().node(Scene::root).children) paths.push_back({id});
  workspace.document.select_all(std::move(paths));
}

void toggle_visibility(Workspace& workspace, const NodePaths& paths) {
  const Scene& present = workspace.document.scene();
  const bool shows = !present.node(paths.back().back()).visible;
  const std::string name =
      paths.size() == 1 ? label_of(present, paths.back().back()) : format_count(paths.size(), "node");
  workspace.edit_in_one_step((shows ? "Show " : "Hide ") + name, [&](Scene& scene, NodePaths& /*selected*/) {
    for (const NodePath& path : paths) {
      Node node = scene.node(path.back());
      node.visible = shows;
      scene.set_node(path.back(), std::move(node));
    }
  });
}

void edit_environment(Workspace& workspace, const std::string& label, Environment edited, std::string_view field) {
  const auto exchange_places = [&](const auto& changed, auto Environment::* other) {
    auto& replaced = workspace.replaced_environment.*other;
    if (changed && edited.*other) replaced = std::exchange(edited.*other, {});
    if (!changed && !(edited.*other)) edited.*other = std::exchange(replaced, {});
  };
  if (field == "sky") exchange_places(edited.sky, &Environment::image);
  if (field == "image") exchange_places(edited.image, &Environment::sky);
  workspace.edit(label, [&](Scene& scene, NodePath& /*selection*/) { scene.environment = edited; });
}

void switch_device(Workspace& workspace) {
  workspace.rendering.choose_device(workspace.rendering.device() == Device::gpu ? Device::cpu : Device::gpu);
}

void step_exposure(Workspace& workspace, int steps) {
  workspace.edit_in_one_step("Exposure", [steps](Scene& scene, NodePaths& /*selected*/) {
    scene.display.exposure += 0.5f * static_cast<float>(steps);
  });
}

}  // namespace twinray::viewer
