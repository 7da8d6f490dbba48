#include <algorithm>

#include "app/library/calibration.h"
#include "app/library/state.h"
#include "app/session/setup/open_scene.h"
#include "scene/graph/pruning.h"
#include "scene/io/edit.h"
#include "scene/io/save.h"
#include "scene/query/subject.h"
#include "scene/query/summary.h"

namespace twinray::v1 {
namespace {

constexpr const char* ignored_time_warning =
    "the time is ignored, as nothing is animated; a glTF file plays only if it is loaded with a time";

/// Changes every node of a name. An invalid change is invalid for them all, and so fails before any has changed.
void change_nodes(const auto& shared_state, std::string_view name, const std::function<void(Node&)>& change) {
  with_lock(shared_state, [&](auto& state) {
    for (const NodeId id : state.nodes_named(name)) {
      Node node = state.scene.node(id);
      change(node);
      state.scene.set_node(id, std::move(node));
    }
  });
}

/// Keeps automatic cameras where they are for `before`, whatever then moves or is hidden.
void hold_framing(const twinray::Scene& before, twinray::Scene& after) {
  if (after.subject || !before.camera.is_automatic()) return;
  if (const Bounds subject = subject_of(before); !subject.is_empty()) after.subject = subject;
}

}  // namespace

Scene::Scene() {
  check_processor();
  state_ = std::make_unique<State>();
}
Scene::Scene(const Scene& other) : Scene() { *this = other; }
Scene::~Scene() = default;

Scene Scene::confined_to(const std::filesystem::path& root) {
  const Scene scene;
  scene.state_->root = absolute(root);
  return scene;
}

Scene& Scene::operator=(const Scene& other) {
  if (this == &other) return *this;
  const std::scoped_lock lock(state_->mutex, other.state_->mutex);
  state_->scene = other.state_->scene;
  state_->warnings = other.state_->warnings;
  state_->root = other.state_->root;
  state_->own_materials = other.state_->own_materials;
  state_->origin = other.state_->origin;
  state_->named_nodes.reset();
  return *this;
}

Scene Scene::load(const std::filesystem::path& path, const LoadOptions& options) {
  Scene scene;
  with_lock(scene.state_, [&](State& state) {
    const Selection selection{
        .choices = {options.scene, options.variant, options.animation},
        .time = options.time ? std::optional(static_cast<float>(*options.time)) : std::nullopt,
        .up = options.up == UpAxis::z ? twinray::UpAxis::z : twinray::UpAxis::y,
        .defines = options.defines,
        .normalization = {options.fit ? std::optional(static_cast<float>(*options.fit)) : std::nullopt, options.lights,
                          options.two_sided}};
    if (const auto problem = find_problem(selection.normalization)) throw InputError(problem->describe());
    const SceneOptions scene_options{.path = path,
                                     .hides_warnings = true,
                                     .loading = {.selection = selection,
                                                 .environment = options.env,
                                                 .root = options.root,
                                                 .is_in_studio = options.studio},
                                     .camera = options.camera};
    OpenedScene opened = open_scene(scene_options, {.quiet = true});
    if (options.root) state.root = absolute(*options.root);
    state.origin = std::make_shared<const FileOrigin>(opened, scene_options);
    state.scene = std::move(opened.scene);
    state.warnings = std::move(opened.warnings);
    for (const Material& material : state.scene.materials()) state.own_materials.insert(material.name);
  });
  return scene;
}

void Scene::save(const std::filesystem::path& path, const SaveOptions& options) const {
  with_lock(state_, [&](const State& state) {
    save_scene(state.scene, path, options.references ? Assets::referenced : Assets::packed);
  });
}

void Scene::edit(std::string_view json, const std::map<std::string, Mesh>& meshes,
                 const std::map<std::string, Texture>& textures, const std::map<std::string, Grid>& grids) {
  NamedAssets assets;
  for (const auto& [name, mesh] : meshes) assets.meshes.emplace(name, mesh.state_->mesh);
  for (const auto& [name, texture] : textures) assets.images.emplace(name, texture.state_->image);
  for (const auto& [name, grid] : grids) assets.grids.emplace(name, grid.state_->voxels);
  with_lock(state_, [&](State& state) {
    EditedScene edited = edited_scene(state.scene, {json, assets, state.root});
    if (edited.scene.nodes().size() != state.scene.nodes().size() ||
        edited.scene.camera.is_automatic() != state.scene.camera.is_automatic()) {
      edited.scene.subject.reset();
    } else if (edited.scene.time() != state.scene.time()) {
      hold_framing(state.scene, edited.scene);
    }
    if (edited.scene.graph_revision() != state.scene.graph_revision()) {
      state.named_nodes.reset();
      std::ranges::copy(summarize(edited.scene).warnings, std::back_inserter(edited.warnings));
    } else if (edited.scene.time() != state.scene.time() && !edited.scene.animation_end()) {
      edited.warnings.emplace_back(ignored_time_warning);
    }
    state.scene = std::move(edited.scene);
    state.own_materials.insert(edited.defined_materials.begin(), edited.defined_materials.end());
    for (const std::string& warning : edited.warnings) state.warn_once(warning);
  });
}

void Scene::update_material(std::string_view name, std::string_view json,
                            const std::map<std::string, Texture>& textures, const std::map<std::string, Grid>& grids) {
  NamedAssets assets;
  for (const auto& [key, texture] : textures) assets.images.emplace(key, texture.state_->image);
  for (const auto& [key, grid] : grids) assets.grids.emplace(key, grid.state_->voxels);
  with_lock(state_, [&](State& state) {
    for (const std::string& warning : update_materials(state.scene, name, {json, assets, state.root}))
      state.warn_once(warning);
  });
}

void Scene::update_light(std::string_view node, std::string_view json) {
  with_lock(state_, [&](State& state) { update_lights(state.scene, state.nodes_named(node), {json, {}, state.root}); });
}

void Scene::update_node(std::string_view node, std::string_view json) {
  with_lock(state_, [&](State& state) { update_roles(state.scene, state.nodes_named(node), {json}); });
}

void Scene::set_dynamic(std::string_view node, bool is_dynamic) {
  change_nodes(state_, node, [&](Node& named) { named.dynamic = is_dynamic; });
}

void Scene::set_class(std::string_view node, uint32_t class_id) {
  if (class_id != 0 && !limits::classes.contains(class_id))
    throw InputError("a class must be from 1 to 2^24, or 0 to inherit it");
  change_nodes(state_, node, [&](Node& named) { named.class_id = class_id; });
}

void Scene::set_transform(std::string_view node, const Matrix& transform) {
  change_nodes(state_, node, [matrix = glm::mat4(columns_of(transform))](Node& named) {
    named.transform = matrix;
    named.motion = nullptr;
  });
}

void Scene::set_visible(std::string_view node, bool is_visible) {
  change_nodes(state_, node, [&](Node& named) {
    hold_framing(state_->scene, state_->scene);
    named.visible = is_visible;
  });
}

void Scene::set_material(std::string_view node, std::string_view material) {
  change_nodes(state_, node, [&](Node& named) { named.material = materials_named(state_->scene, material).front(); });
}

void Scene::set_mesh(std::string_view node, const Mesh& mesh) {
  change_nodes(state_, node, [&](Node& named) {
    named.shape = mesh.state_->mesh;
    named.deformation = nullptr;
  });
}

void Scene::remove(std::string_view node) {
  with_lock(state_, [&](State& state) {
    state.scene = without_nodes(state.scene, state.nodes_named(node), state.own_materials);
    state.scene.subject.reset();
    state.named_nodes.reset();
  });
}

void Scene::set_time(double seconds) {
  with_lock(state_, [&](State& state) {
    if (is_finite(seconds) && state.scene.animation_end()) hold_framing(state.scene, state.scene);
    state.scene.set_time(static_cast<float>(seconds));
    if (!state.scene.animation_end()) state.warn_once(ignored_time_warning);
  });
}

void Scene::set_calibration(const Calibration& calibration) {
  with_lock(state_, [&](State& state) { state.scene.camera = to_camera(calibration, state.scene.settings); });
}

}  // namespace twinray::v1
