#include "scene/query/placement.h"

#include <fmt/format.h>

#include <unordered_set>

#include "base/error.h"
#include "scene/query/lamp_shape.h"

namespace twinray {
namespace {

std::string describe(const Node& node) {
  return node.name.empty() ? "an unnamed node" : fmt::format("node \"{}\"", node.name);
}

/// Measures how large a graph is once its instances are expanded, visiting each stored node once. It throws InputError
/// for a cycle, or past a limit.
class ExpansionCheck {
 public:
  struct Extent {
    uint64_t nodes = 0;
    uint64_t shapes = 0;
    uint32_t height = 0;
  };

  explicit ExpansionCheck(const Scene& scene)
      : scene_(scene), extents_(scene.nodes().size()), entered_(scene.nodes().size()) {}

  Extent measure(NodeId id, uint32_t depth) {
    const auto index = static_cast<size_t>(id);
    const Node& node = scene_.node(id);
    if (depth + extents_[index].height > limits::nesting) {
      throw InputError(fmt::format("nodes are nested deeper than the limit of {} levels", limits::nesting));
    }
    if (extents_[index].nodes != 0) return extents_[index];
    if (entered_[index]) throw InputError(fmt::format("{} contains itself", describe(node)));
    entered_[index] = true;

    Extent extent{.nodes = 1, .shapes = node.shape ? 1U : 0U};
    const auto include = [&](NodeId inner) {
      const Extent below = measure(inner, depth + 1);
      extent = {extent.nodes + below.nodes, extent.shapes + below.shapes, max(extent.height, below.height + 1)};
      links_.emplace_back(id, inner);
      if (extent.nodes > limits::placed_nodes) {
        throw InputError(
            fmt::format("instancing multiplies the scene past the limit of {} nodes", limits::placed_nodes));
      }
    };
    if (node.instance) include(*node.instance);
    for (const NodeId child : node.children) include(child);
    return extents_[index] = extent;
  }

  // The extent of each node, and the (parent, child) links. Both cover only the nodes that have been measured.
  std::span<const Extent> extents() const { return extents_; }
  const auto& links() const { return links_; }

 private:
  const Scene& scene_;
  std::vector<Extent> extents_;
  std::vector<bool> entered_;
  std::vector<std::pair<NodeId, NodeId>> links_;
};

/// The state that a node inherits from its ancestors.
struct Inheritance {
  Affine world_from_node;
  std::optional<MaterialId> material;
  bool material_is_final = false;
  bool visible = true;
  bool is_dynamic = false;
  bool is_at_rest = false;
  Roles roles;
  Subdivision subdivision;
  uint32_t group = PlacedShape::ungrouped;
  std::shared_ptr<const Trajectory> trajectory;
};

/// Appends a fixed transform to a trajectory. A null trajectory stays null, since nothing is animated then.
std::shared_ptr<const Trajectory> followed_by(const std::shared_ptr<const Trajectory>& outer, const Affine& fixed) {
  return outer && fixed != Affine() ? std::make_shared<Trajectory>(Trajectory{outer, fixed}) : outer;
}

PlacedShape place_shape(NodeId id, const Shape& shape, const Inheritance& state) {
  const auto placed = [&](const SharedMesh* mesh, DVec3 size) {
    return PlacedShape{.node = id,
                       .material = state.material,
                       .mesh = mesh,
                       .world_from_shape = state.world_from_node * Affine::scaling(size),
                       .visible = state.visible,
                       .is_dynamic = state.is_dynamic,
                       .roles = state.roles,
                       .subdivision = state.subdivision,
                       .group = state.group,
                       .trajectory = followed_by(state.trajectory, Affine::scaling(size))};
  };
  return std::visit(
      [&]<typename Kind>(const Kind& kind) {
        if constexpr (std::is_same_v<Kind, SharedMesh>) {
          return placed(&kind, DVec3(1));
        } else if constexpr (IsAnalytic<Kind>) {
          PlacedShape result = placed(nullptr, kind.scale());
          result.analytic = &Kind::analytic;
          return result;
        } else {
          return placed(&Kind::unit_mesh(), kind.scale());
        }
      },
      shape);
}

[[noreturn]] void fail_out_of_range(const Node& node) {
  throw InputError(
      fmt::format("{} reaches past the limit of {:g} units from the origin", describe(node), limits::coordinate));
}

/// Applies a node's transform, visibility and material to the state that it inherits.
Inheritance enter(const Node& node, Inheritance state) {
  const Affine own = state.is_at_rest ? rest_transform_of(node) : to_affine(node.transform);
  state.trajectory = node.motion ? std::make_shared<Trajectory>(Trajectory{
                                       state.trajectory, state.trajectory ? Affine() : state.world_from_node, &node})
                                 : followed_by(state.trajectory, own);
  state.world_from_node = state.world_from_node * own;
  state.visible = state.visible && node.visible;
  state.is_dynamic = state.is_dynamic || node.dynamic;
  state.roles = state.roles.with(node.roles);
  state.subdivision = state.subdivision.with(node.subdivision);
  if (node.is_model_part && state.group == PlacedShape::ungrouped) state.group = PlacedShape::opened_model;
  if (node.material && !state.material_is_final) state.material = node.material;
  if (!is_in_range(Vec3(state.world_from_node.translation), limits::positions)) fail_out_of_range(node);
  return state;
}

/// Calls visit(id, inheritance) for the nodes just below one that has been entered, in scene order. `next_shape` is
/// the index of the first shape below it.
void for_each_below(const Node& node, const Inheritance& state, auto visit, size_t next_shape = 0) {
  if (node.instance) {
    Inheritance inside = state;
    inside.group = static_cast<uint32_t>(next_shape);
    inside.material_is_final = state.material_is_final || node.material.has_value();
    visit(*node.instance, inside);
  }
  for (const NodeId child : node.children) visit(child, state);
}

/// Adds the shape and the light of a node that has been entered.
void place_own(const Node& node, NodeId id, const Inheritance& state, Placements& placements) {
  if (node.shape) {
    PlacedShape& shape = placements.shapes.emplace_back(place_shape(id, *node.shape, state));
    if (state.is_at_rest && node.deformation) shape.mesh = &node.deformation->rest();
    shape.is_doubled = node.doubled && shape.mesh != nullptr;
    const Bounds own = shape.own_bounds();
    if (!own.is_empty() && !(own.reach() <= limits::coordinate && shape.bounds().reach() <= limits::coordinate)) {
      fail_out_of_range(node);
    }
  }
  if (node.light && state.visible)
    placements.lights.push_back({id, aimed_light_of(node), state.world_from_node, state.trajectory, state.roles});
}

/// Places only the nodes with the wanted indices in scene order, and skips the subtrees that have none.
struct SampledExpansion {
  const Scene& scene;
  std::span<const ExpansionCheck::Extent> extents;
  std::span<const uint64_t> wanted;
  Placements placements;

  void visit(NodeId id, const Inheritance& above, uint64_t index) {
    const Node& node = scene.node(id);
    const Inheritance state = enter(node, above);
    for (; !wanted.empty() && wanted.front() == index; wanted = wanted.subspan(1))
      place_own(node, id, state, placements);
    ++index;
    for_each_below(node, state, [&](NodeId inner, const Inheritance& inherited) {
      const uint64_t end = index + extents[static_cast<size_t>(inner)].nodes;
      if (!wanted.empty() && wanted.front() < end) visit(inner, inherited, index);
      index = end;
    });
  }
};

void expand(const Scene& scene, NodeId id, const Inheritance& above, Placements& placements) {
  const Node& node = scene.node(id);
  const Inheritance state = enter(node, above);
  place_own(node, id, state, placements);
  for_each_below(
      node, state, [&](NodeId inner, const Inheritance& inherited) { expand(scene, inner, inherited, placements); },
      placements.shapes.size());
}

/// Places only what lies at or below the marked nodes, and skips the subtrees that have none.
struct MarkedExpansion {
  const Scene& scene;
  std::span<const uint32_t> shape_counts;
  const std::vector<bool>& is_marked;
  std::vector<bool> holds_marked;
  PartialPlacements placements;

  /// `first_shape` is the index in scene order of the first shape at or below this node.
  void visit(NodeId id, const Inheritance& above, uint32_t first_shape) {
    if (is_marked[static_cast<size_t>(id)]) {
      expand(scene, id, above, placements);
      while (placements.shape_indices.size() < placements.shapes.size())
        placements.shape_indices.push_back(first_shape++);
      return;
    }
    const Node& node = scene.node(id);
    if (node.shape) ++first_shape;
    for_each_below(node, enter(node, above), [&](NodeId inner, const Inheritance& inherited) {
      if (holds_marked[static_cast<size_t>(inner)]) visit(inner, inherited, first_shape);
      first_shape += shape_counts[static_cast<size_t>(inner)];
    });
  }
};

void check_triangle_count(const Scene& scene) {
  std::unordered_set<const Mesh*> seen;
  uint64_t triangles = 0;
  for (const Node& node : scene.nodes()) {
    const SharedMesh* mesh = node.shape ? std::get_if<SharedMesh>(&*node.shape) : nullptr;
    if (mesh != nullptr && seen.insert(mesh->get()).second) triangles += (*mesh)->triangle_count();
  }
  if (triangles > limits::triangles) {
    throw InputError(fmt::format("the scene's {} triangles are over the limit of {}", triangles, limits::triangles));
  }
}

}  // namespace

Placements place(const Scene& scene) {
  const ExpansionCheck::Extent extent = ExpansionCheck(scene).measure(Scene::root, 0);
  check_triangle_count(scene);
  Placements placements;
  placements.shapes.reserve(extent.shapes);
  expand(scene, Scene::root, {}, placements);
  return placements;
}

Placements place_at_rest(const Scene& scene, NodeId top) {
  Placements placements;
  placements.shapes.reserve(ExpansionCheck(scene).measure(top, 0).shapes);
  expand(scene, top, {.is_at_rest = true}, placements);
  return placements;
}

Affine rest_transform_of(const Node& node) {
  return to_affine(node.motion ? node.motion->at_rest(node.motion->at(0, node.transform)) : node.transform);
}

uint64_t count_placed_nodes(const Scene& scene) { return ExpansionCheck(scene).measure(Scene::root, 0).nodes; }

Placements place_sample(const Scene& scene, std::span<const uint64_t> indices) {
  ExpansionCheck check(scene);
  check.measure(Scene::root, 0);
  SampledExpansion expansion{scene, check.extents(), indices};
  expansion.visit(Scene::root, {}, 0);
  return std::move(expansion.placements);
}

GraphIndex::GraphIndex(const Scene& scene) {
  ExpansionCheck check(scene);
  check.measure(Scene::root, 0);
  for (const ExpansionCheck::Extent& extent : check.extents())
    shape_counts_.push_back(static_cast<uint32_t>(extent.shapes));
  links_ = check.links();
}

PartialPlacements GraphIndex::place_marked(const Scene& scene, const std::vector<bool>& is_marked) const {
  MarkedExpansion expansion{scene, shape_counts_, is_marked, is_marked};
  for (const auto& [above, below] : links_) {
    if (expansion.holds_marked[static_cast<size_t>(below)]) expansion.holds_marked[static_cast<size_t>(above)] = true;
  }
  expansion.visit(Scene::root, {}, 0);
  return std::move(expansion.placements);
}

}  // namespace twinray
