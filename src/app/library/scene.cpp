#include <algorithm>
#include <ranges>

#include "app/library/calibration.h"
#include "app/library/state.h"
#include "app/session/renderer/aovs.h"
#include "app/session/setup/open_scene.h"
#include "scene/elements/calibration.h"
#include "scene/graph/node_path.h"
#include "scene/graph/pruning.h"
#include "scene/io/common/messages.h"
#include "scene/io/edit.h"
#include "scene/io/save.h"
#include "scene/query/placement.h"
#include "scene/query/subject.h"
#include "scene/query/summary.h"

namespace twinray::v1 {
namespace {

constexpr const char* ignored_time_warning =
    "the time is ignored, as nothing is animated; a glTF file plays only if it is loaded with a time";

using NamedNodes = std::multimap<std::string, NodeId, std::less<>>;

/// Indexes the named nodes that the root leads to.
NamedNodes find_named_nodes(const twinray::Scene& scene) {
  NamedNodes named;
  const std::vector<bool> is_reached = find_reachable(scene);
  for (size_t index = 0; index < is_reached.size(); ++index) {
    const std::string& name = scene.nodes()[index].name;
    if (is_reached[index] && !name.empty()) named.emplace(name, static_cast<NodeId>(index));
  }
  return named;
}

const NamedNodes& named_nodes_of(auto& state) {
  if (!state.named_nodes) state.named_nodes = find_named_nodes(state.scene);
  return *state.named_nodes;
}

std::vector<NodeId> nodes_named(auto& state, std::string_view name) {
  const NamedNodes& named = named_nodes_of(state);
  std::vector<NodeId> nodes;
  for (auto [entry, end] = named.equal_range(name); entry != end; ++entry) nodes.push_back(entry->second);
  if (!nodes.empty()) return nodes;
  throw InputError(io::unknown_name("node", name, io::keys_of(named)));
}

/// Changes every node of a name. An invalid change is invalid for them all, and so fails before any has changed.
void change_nodes(const auto& shared_state, std::string_view name, const std::function<void(Node&)>& change) {
  with_lock(shared_state, [&](auto& state) {
    for (const NodeId id : nodes_named(state, name)) {
      Node node = state.scene.node(id);
      change(node);
      state.scene.set_node(id, std::move(node));
    }
  });
}

void warn_once(auto& state, const std::string& warning) {
  if (std::ranges::count(state.warnings, warning) == 0) state.warnings.push_back(warning);
}

/// Keeps automatic cameras where they are for `before`, whatever then moves or is hidden.
void hold_framing(const twinray::Scene& before, twinray::Scene& after) {
  if (after.subject || !before.camera.is_automatic()) return;
  if (const Bounds subject = subject_of(before); !subject.is_empty()) after.subject = subject;
}

MaterialId material_named(const twinray::Scene& scene, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Material& material : scene.materials()) {
    if (material.name == name) return static_cast<MaterialId>(names.size());
    names.emplace_back(material.name);
  }
  throw InputError(io::unknown_name("material", name, names));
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
    const Selection selection{.choices = {options.scene, options.variant, options.animation},
                              .time = options.time ? std::optional(static_cast<float>(*options.time)) : std::nullopt,
                              .up = options.up == UpAxis::z ? twinray::UpAxis::z : twinray::UpAxis::y,
                              .defines = options.defines};
    const SceneOptions scene_options{.path = path,
                                     .hides_warnings = true,
                                     .loading = {selection, options.env, options.root},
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

void Scene::edit(std::string_view json, const std::map<std::string, Mesh>& meshes) {
  NamedMeshes named;
  for (const auto& [name, mesh] : meshes) named.emplace(name, mesh.state_->mesh);
  with_lock(state_, [&](State& state) {
    EditedScene edited = edited_scene(state.scene, json, "edit", named, state.root);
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
    for (const std::string& warning : edited.warnings) warn_once(state, warning);
  });
}

void Scene::set_transform(std::string_view node, const Matrix& transform) {
  change_nodes(state_, node, [matrix = glm::mat4(columns_of(transform))](Node& named) {
    named.transform = matrix;
    named.motion = nullptr;
  });
}

Matrix Scene::transform(std::string_view node) const {
  return with_lock(state_, [&](State& state) {
    return rows_of(to_affine(state.scene.node(nodes_named(state, node).front()).transform).to_matrix());
  });
}

void Scene::set_visible(std::string_view node, bool is_visible) {
  change_nodes(state_, node, [&](Node& named) {
    hold_framing(state_->scene, state_->scene);
    named.visible = is_visible;
  });
}

void Scene::set_material(std::string_view node, std::string_view material) {
  change_nodes(state_, node, [&](Node& named) { named.material = material_named(state_->scene, material); });
}

void Scene::set_mesh(std::string_view node, const Mesh& mesh) {
  change_nodes(state_, node, [&](Node& named) {
    named.shape = mesh.state_->mesh;
    named.deformation = nullptr;
  });
}

void Scene::remove(std::string_view node) {
  with_lock(state_, [&](State& state) {
    state.scene = without_nodes(state.scene, nodes_named(state, node), state.own_materials);
    state.scene.subject.reset();
    state.named_nodes.reset();
  });
}

void Scene::set_time(double seconds) {
  with_lock(state_, [&](State& state) {
    if (is_finite(seconds) && state.scene.animation_end()) hold_framing(state.scene, state.scene);
    state.scene.set_time(static_cast<float>(seconds));
    if (!state.scene.animation_end()) warn_once(state, ignored_time_warning);
  });
}

void Scene::set_calibration(const Calibration& calibration) {
  with_lock(state_, [&](State& state) { state.scene.camera = to_camera(calibration, state.scene.settings); });
}

Calibration Scene::calibration() const {
  return with_lock(state_, [](const State& state) {
    const twinray::Scene& scene = state.scene;
    const Camera camera =
        scene.camera.is_automatic() ? framed(scene.camera, subject_of(scene), scene.settings.aspect()) : scene.camera;
    return to_public(calibration_of(camera, scene.settings.width, scene.settings.height));
  });
}

uint32_t Scene::width() const {
  return with_lock(state_, [](const State& state) { return state.scene.settings.width; });
}
uint32_t Scene::height() const {
  return with_lock(state_, [](const State& state) { return state.scene.settings.height; });
}
uint32_t Scene::spp() const {
  return with_lock(state_, [](const State& state) { return state.scene.settings.spp; });
}

std::array<std::array<double, 3>, 2> Scene::bounds() const {
  const Bounds box = with_lock(state_, [](const State& state) { return bounds_of(place(state.scene)); });
  if (box.is_empty()) return {};
  return {{{box.lower.x, box.lower.y, box.lower.z}, {box.upper.x, box.upper.y, box.upper.z}}};
}

std::vector<std::string> Scene::node_names() const {
  return with_lock(state_, [](State& state) {
    std::vector<std::string> names;
    std::ranges::unique_copy(std::views::keys(named_nodes_of(state)), std::back_inserter(names));
    return names;
  });
}

std::vector<std::string> Scene::camera_names() const {
  return with_lock(state_, [](const State& state) {
    std::vector<std::string> names;
    std::ranges::transform(state.scene.cameras, std::back_inserter(names), &NamedCamera::name);
    return names;
  });
}

std::vector<int32_t> Scene::object_ids(std::string_view node) const {
  return with_lock(state_, [&](State& state) {
    std::vector<bool> is_named(state.scene.nodes().size());
    for (const NodeId id : nodes_named(state, node)) is_named[static_cast<size_t>(id)] = true;
    std::vector<int32_t> ids;
    for (const uint32_t index : GraphIndex(state.scene).place_marked(state.scene, is_named).shape_indices)
      ids.push_back(static_cast<int32_t>(index + 1));
    return ids;
  });
}

std::vector<std::string> Scene::object_names() const {
  return with_lock(state_, [](const State& state) { return names_by_object_id(state.scene); });
}

std::vector<std::string> Scene::material_names() const {
  return with_lock(state_, [](const State& state) { return names_by_material_id(state.scene); });
}

std::vector<std::string> Scene::warnings() const {
  return with_lock(state_, [](const State& state) { return state.warnings; });
}

}  // namespace twinray::v1
