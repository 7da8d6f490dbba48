#pragma once

#include <optional>
#include <vector>

#include "scene/graph/scene.h"

namespace twinray {

/// The transforms that lead from the world to something that is animated, or that lies below something that is.
struct Trajectory {
  std::shared_ptr<const Trajectory> outer;  ///< Null if nothing further up is animated.
  Affine before;                            ///< From that one's space, or the world, down to the node.
  const Node* node = nullptr;               ///< The scene's, if any. It has a motion.

  Affine at(Moment moment) const;
};

/// One appearance of a shape in the world.
struct PlacedShape {
  NodeId node{};
  std::optional<MaterialId> material;  ///< If absent, a default Material.

  /// The triangles, or null for an analytic shape. The pointer is the scene's, and is valid until its next
  /// edit.
  const SharedMesh* mesh = nullptr;

  /// Includes the size of an analytic shape.
  Affine world_from_shape;

  bool visible = true;
  const AnalyticShape* analytic = nullptr;  ///< Null if the shape has triangles.

  /// Null unless it is animated. It is valid until the scene's next edit.
  std::shared_ptr<const Trajectory> trajectory;

  /// The transform flattens the shape, as a scale of zero does.
  bool is_collapsed() const;
  bool is_drawn() const { return visible && !is_collapsed(); }

  /// In its own space.
  Bounds own_bounds() const { return mesh != nullptr ? (*mesh)->bounds() : Bounds{Vec3(-1), Vec3(1)}; }

  /// Encloses the shape, in constant time. It is loose around a rotated mesh.
  Bounds bounds() const;

  /// For a mesh. Visits its triangles, in parallel.
  struct Survey {
    Bounds bounds;         ///< Tight, around those that have an area in the mesh.
    uint64_t crushed = 0;  ///< How many of those floats cannot hold apart once they are in the world.
  };
  Survey survey() const;
};

struct PlacedLight {
  NodeId node{};
  Light light;
  Affine world_from_light;
  std::shared_ptr<const Trajectory> trajectory;
};

/// The graph with its instances and transforms multiplied out, in scene order: a node's shape, its instance, and
/// then its children. Hidden shapes are listed, so that hiding one does not renumber the rest; hidden lights are not.
struct Placements {
  std::vector<PlacedShape> shapes;
  std::vector<PlacedLight> lights;
};

/// For each shape, whether it has triangles that nothing else places and nothing animates. Such a shape is intersected
/// in world space. Hidden shapes count, so that showing or hiding one never moves another to a different space.
std::vector<bool> find_sole_placements(std::span<const PlacedShape> shapes);

/// The box around all that is drawn. It is tight except around rotated instances, whose vertices are not visited again.
Bounds bounds_of(const Placements& placements);

/// Throws InputError if the graph has a cycle or passes a limit. Nesting and instancing are checked first, in time
/// proportional to the graph as it is stored.
Placements place(const Scene& scene);

/// With each counted as often as instancing repeats it. Throws as place() does for a cycle, or for too much nesting or
/// instancing.
uint64_t count_placed_nodes(const Scene& scene);

/// The shapes and lights of the placed nodes that have these indices in scene order, which must rise.
Placements place_sample(const Scene& scene, std::span<const uint64_t> indices);

/// The part of place() that lies at or below some nodes.
struct PartialPlacements : Placements {
  std::vector<uint32_t> shape_indices;  ///< Among all of the scene's.
};

/// What it takes to find that part without reading the other nodes. It lasts as long as the scene's graph_revision().
class GraphIndex {
 public:
  GraphIndex() = default;

  /// Throws as place() does for a cycle, or for too much nesting or instancing.
  explicit GraphIndex(const Scene& scene);

  /// `is_marked` has an entry for each node.
  PartialPlacements place_marked(const Scene& scene, const std::vector<bool>& is_marked) const;

 private:
  std::vector<uint32_t> shape_counts_;            ///< At or below each node.
  std::vector<std::pair<NodeId, NodeId>> links_;  ///< From a node to one just below it, after all links from that one.
};

}  // namespace twinray
