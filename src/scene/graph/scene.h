#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/image/color/display.h"
#include "scene/common/revision.h"
#include "scene/elements/camera.h"
#include "scene/elements/environment.h"
#include "scene/elements/material.h"
#include "scene/elements/output.h"
#include "scene/elements/settings.h"
#include "scene/graph/node.h"

namespace twinray {

/// The editable scene graph. It is a value: a copy is a snapshot, and shares the meshes.
///
/// Nodes form a tree under `root`, and further trees, the prototypes, that are drawn only where a node instances them.
/// Ids stay valid for the life of the scene. A node is removed by taking it out of its parent's children.
///
/// The functions that store a node or a material throw InputError, naming the field, and change nothing if it is
/// invalid.
class Scene {
 public:
  static constexpr NodeId root{0};

  Camera camera;                           ///< The active camera, which renders.
  std::vector<NamedCamera> cameras;        ///< The cameras to choose from. Their names are unique.
  std::optional<std::string> camera_name;  ///< The entry of `cameras` that was last copied to `camera`.
  RenderSettings settings;
  Environment environment;
  Background background;
  Display display;
  Output output;

  /// The box that automatic cameras frame. If absent, they frame whatever is drawn.
  std::optional<Bounds> subject;

  /// The model that was opened as the scene, if one was. The root's first children are its nodes.
  std::shared_ptr<const LoadedFile> model;

  /// Returns the index in `cameras` of the one called `camera_name`, or nothing if `camera` no longer equals it.
  std::optional<size_t> chosen_camera() const {
    for (size_t index = 0; index < cameras.size(); ++index) {
      if (cameras[index].name == camera_name && cameras[index].camera == camera) return index;
    }
    return std::nullopt;
  }

  /// Adds the node as the last child of `parent`.
  NodeId add_node(Node node, NodeId parent = root);

  /// Adds a node that has no parent.
  NodeId add_prototype(Node node);

  void set_node(NodeId id, Node node);
  const Node& node(NodeId id) const { return nodes_.items.at(static_cast<size_t>(id)); }
  std::span<const Node> nodes() const { return nodes_.items; }

  MaterialId add_material(Material material);
  void set_material(MaterialId id, Material material);
  const Material& material(MaterialId id) const { return materials_.at(static_cast<size_t>(id)); }
  std::span<const Material> materials() const { return materials_; }

  /// Whether the test holds for the material or, if that is a Mix, for any material in it.
  bool any_part(const Material& material, const std::function<bool(const Material&)>& test) const;

  /// Whether rays enter the material's medium where they pass its surface by its opacity.
  bool is_porous(const Material& material) const;

  /// Whether a shape with this material is a light.
  bool gives_light(MaterialId id) const;

  /// The time at which the scene is posed, in seconds.
  float time() const { return time_; }

  /// Poses the cameras, nodes and materials that are animated. The result does not depend on earlier times.
  void set_time(float seconds);

  /// The time of the last change in any animation, and at least 0. Nothing if there is no animation.
  std::optional<double> animation_end() const;

  Shutter shutter() const;

  /// The revision of the last change of any kind to a node.
  Revision nodes_revision() const { return nodes_revision_; }

  /// The revision of the last change to the nodes that was not just to a transform.
  Revision graph_revision() const { return nodes_.graph_revision; }
  /// For each node, the revision at which its transform last changed. Only those after graph_revision() are meaningful.
  std::span<const Revision> transform_revisions() const { return nodes_.transform_revisions; }

  Revision materials_revision() const { return materials_revision_; }

  /// Throws InputError if a camera, the settings, or another of the public members is invalid.
  void check_settings() const;

 private:
  void check(const Node& node) const;
  void check(const Material& material) const;
  void check_mix(const Material& material, uint32_t depth = 0) const;
  /// Marks the materials that a Mix names in `is_part_`.
  void note_parts(const Material& material);

  /// Assigning to an earlier copy of the same graph copies only the nodes that have been set since. So keeping a
  /// snapshot of a large scene up to date costs little.
  struct NodeTable {
    std::vector<Node> items = std::vector<Node>(1);
    Revision graph_revision = next_revision();
    std::vector<Revision> transform_revisions{0};

    NodeTable() = default;
    NodeTable(const NodeTable&) = default;
    NodeTable(NodeTable&&) = default;
    NodeTable& operator=(const NodeTable& source);
    NodeTable& operator=(NodeTable&&) = default;
    ~NodeTable() = default;
  };

  NodeTable nodes_;
  std::vector<Material> materials_;
  std::vector<bool> is_part_;  ///< For each material: whether a mix has ever named it.
  float time_ = 0;
  Revision nodes_revision_ = next_revision();
  Revision materials_revision_ = next_revision();
};

}  // namespace twinray
