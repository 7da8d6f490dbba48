#include "scene/graph/scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/error.h"
#include "scene/common/sampled_animation.h"

namespace twinray {
namespace {

/// Validates one part of a scene, and throws errors that give its kind and name.
struct Validator {
  std::string_view kind;
  std::string_view name;

  [[noreturn]] void fail(std::string_view field, std::string_view complaint) const {
    const std::string quoted = name.empty() ? "" : fmt::format(" \"{}\"", name);
    throw InputError(fmt::format("{}{}: \"{}\" {}", kind, quoted, field, complaint));
  }

  template <HasFields Parameters>
  void check(const Parameters& parameters) const {
    if (const auto problem = find_problem(parameters)) fail(problem->field, problem->complaint);
  }

  void check(const SharedMesh& mesh) const {
    if (!mesh) fail("shape", "must not be a null mesh");
  }

  void check(const glm::mat4& matrix) const {
    for (int column = 0; column < 4; ++column) {
      if (!is_finite(Vec3(matrix[column]))) fail("matrix", "must hold finite numbers");
      if (matrix[column].w != (column == 3 ? 1.0f : 0.0f)) fail("matrix", "must end with the row 0, 0, 0, 1");
    }
  }

  template <typename... Kinds>
  void check(const std::variant<Kinds...>& any) const {
    std::visit([this](const auto& held) { this->check(held); }, any);
  }
};

std::vector<MaterialId> parts_of(const Material& material) {
  std::vector<MaterialId> parts;
  if (const auto* mix = std::get_if<Mix>(&material.bsdf_params)) {
    for (const auto& part : {mix->first, mix->second}) {
      if (part) parts.push_back(*part);
    }
  }
  return parts;
}

}  // namespace

NodeId Scene::add_node(Node node, NodeId parent) {
  if (static_cast<size_t>(parent) >= nodes_.items.size())
    Validator{"node", node.name}.fail("parent", "is not in this scene");
  const NodeId id = add_prototype(std::move(node));
  nodes_.items[static_cast<size_t>(parent)].children.push_back(id);
  return id;
}

NodeId Scene::add_prototype(Node node) {
  check(node);
  nodes_.items.push_back(std::move(node));
  nodes_.transform_revisions.push_back(0);
  nodes_.graph_revision = nodes_revision_ = next_revision();
  return static_cast<NodeId>(nodes_.items.size() - 1);
}

Scene::NodeTable& Scene::NodeTable::operator=(const NodeTable& source) {
  if (this == &source) return *this;
  if (graph_revision != source.graph_revision || items.size() != source.items.size()) return *this = NodeTable(source);
  for (size_t index = 0; index < items.size(); ++index) {
    if (transform_revisions[index] != source.transform_revisions[index]) items[index] = source.items[index];
  }
  transform_revisions = source.transform_revisions;
  return *this;
}

void Scene::set_node(NodeId id, Node node) {
  check(node);
  Node& stored = nodes_.items.at(static_cast<size_t>(id));
  nodes_.transform_revisions[static_cast<size_t>(id)] = nodes_revision_ = next_revision();
  stored.transform = node.transform;
  if (stored != node) nodes_.graph_revision = nodes_revision_;
  stored = std::move(node);
}

MaterialId Scene::add_material(Material material) {
  check(material);
  check_mix(material);
  note_parts(material);
  materials_.push_back(std::move(material));
  is_part_.push_back(false);
  materials_revision_ = next_revision();
  return static_cast<MaterialId>(materials_.size() - 1);
}

void Scene::set_material(MaterialId id, Material material) {
  check(material);
  Material& stored = materials_.at(static_cast<size_t>(id));
  std::swap(stored, material);
  try {
    check_mix(stored);
    if (std::holds_alternative<Mix>(stored.bsdf_params) && is_part_[static_cast<size_t>(id)])
      std::ranges::for_each(materials_, [&](const Material& whole) { check_mix(whole); });
  } catch (const InputError&) {
    std::swap(stored, material);
    throw;
  }
  note_parts(stored);
  materials_revision_ = next_revision();
}

bool Scene::any_part(const Material& material, const std::function<bool(const Material&)>& test) const {
  return test(material) ||
         std::ranges::any_of(parts_of(material), [&](MaterialId part) { return any_part(this->material(part), test); });
}

bool Scene::is_porous(const Material& material) const {
  const auto is_glass_or_light = [](const Material& part) {
    return part.encloses_solid() || !part.emission.is_always(Rgb(0));
  };
  return material.medium && !material.opacity.is_always(1) && !any_part(material, is_glass_or_light);
}

bool Scene::gives_light(MaterialId id) const {
  const auto emits = [](const Material& part) { return !part.emission.is_always(Rgb(0)); };
  return !material(id).unlit && !material(id).camera_only && any_part(material(id), emits);
}

void Scene::set_time(float seconds) {
  if (!is_finite(seconds)) throw InputError("the time must be a finite number");
  time_ = seconds;
  camera = camera.at(seconds);
  for (NamedCamera& view : cameras) view.camera = view.camera.at(seconds);
  // Nodes that share a deformation must share its mesh, even while another thread poses it for another scene.
  std::map<const Deformation*, SharedMesh> meshes;
  for (size_t index = 0; index < nodes_.items.size(); ++index) {
    if (!nodes_.items[index].is_animated()) continue;
    Node posed = nodes_.items[index];
    posed.animate_properties(seconds);
    if (posed.motion) posed.transform = posed.motion->at(seconds, posed.transform);
    if (const auto* mesh = posed.deformation && posed.shape ? std::get_if<SharedMesh>(&*posed.shape) : nullptr) {
      SharedMesh& shared = meshes[posed.deformation.get()];
      if (!shared) shared = posed.deformation->at(seconds, *mesh);
      posed.shape = shared;
    }
    if (posed != nodes_.items[index]) set_node(static_cast<NodeId>(index), std::move(posed));
  }
  for (size_t index = 0; index < materials_.size(); ++index) {
    if (!materials_[index].animation) continue;
    Material posed = materials_[index].animation->at(seconds, materials_[index]);
    if (posed != materials_[index]) set_material(static_cast<MaterialId>(index), std::move(posed));
  }
}

std::optional<double> Scene::animation_end() const {
  std::optional<double> end;
  const auto include = [&](const auto& animation) {
    if (animation) end = max(end.value_or(0), animation->end());
  };
  include(camera.motion);
  for (const NamedCamera& view : cameras) include(view.camera.motion);
  for (const Node& node : nodes_.items) {
    include(node.motion);
    include(node.deformation);
    include(node.light_animation);
    include(node.visibility_animation);
  }
  for (const Material& material : materials_) include(material.animation);
  return end;
}

Shutter Scene::shutter() const { return {time_, double{settings.shutter} / settings.fps}; }

void Scene::check_settings() const {
  Validator{"camera"}.check(camera);
  std::unordered_set<std::string_view> names;
  for (const NamedCamera& view : cameras) {
    const Validator validator{"camera", view.name};
    validator.check(view.camera);
    if (!names.insert(view.name).second) validator.fail("name", "must differ from those of the other cameras");
  }
  Validator{"render"}.check(settings);
  Validator{"environment"}.check(environment);
  Validator{"background"}.check(background);
  Validator{"display"}.check(display);
  Validator{"output"}.check(output);
}

void Scene::check(const Material& material) const {
  const Validator validator{"material", material.name};
  validator.check(material);
  validator.check(material.bsdf_params);
  for (const MaterialId part : parts_of(material)) {
    if (static_cast<size_t>(part) >= materials_.size()) validator.fail("mix", "has a part that is not in this scene");
  }
}

void Scene::check_mix(const Material& material, uint32_t depth) const {
  if (!std::holds_alternative<Mix>(material.bsdf_params)) return;
  if (depth == limits::mixing) {
    Validator{"material", material.name}.fail(
        "mix", fmt::format("contains itself, or is nested past the limit of {} levels", limits::mixing));
  }
  for (const MaterialId part : parts_of(material)) check_mix(this->material(part), depth + 1);
}

void Scene::note_parts(const Material& material) {
  for (const MaterialId part : parts_of(material)) is_part_[static_cast<size_t>(part)] = true;
}

void Scene::check(const Node& node) const {
  const Validator validator{"node", node.name};
  validator.check(node.transform);
  validator.check(node.roles);
  validator.check(node.subdivision);
  if (node.shape) validator.check(*node.shape);
  if (node.light) validator.check(*node.light);
  if (node.class_id != 0 && !limits::classes.contains(node.class_id))
    validator.fail("class", "must be " + limits::classes.describe());

  const auto is_unknown = [&](NodeId id) { return static_cast<size_t>(id) >= nodes_.items.size(); };
  if (node.instance && is_unknown(*node.instance)) validator.fail("instance", "is not in this scene");
  if (std::ranges::any_of(node.children, is_unknown)) validator.fail("children", "are not all in this scene");
  if (node.material && static_cast<size_t>(*node.material) >= materials_.size()) {
    validator.fail("material", "is not in this scene");
  }
}

}  // namespace twinray
