#include "scene/io/meshops/doubled_faces.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <ranges>

#include "scene/elements/needs_uvs.h"
#include "scene/io/common/conversions.h"
#include "scene/io/meshops/renumbering.h"
#include "scene/io/meshops/triangulate.h"
#include "scene/query/twin_faces.h"

namespace twinray::io {
namespace {

/// Triangulates a polygon so that the triangles are the same, apart from their winding, whichever way it is wound and
/// whichever corner is first.
std::vector<UVec3> symmetric_triangles(std::vector<Vec3> outline) {
  const auto size = static_cast<uint32_t>(outline.size());
  const auto key = [](Vec3 point) { return std::tuple(point.x, point.y, point.z); };
  const auto first = static_cast<uint32_t>(std::ranges::min_element(outline, {}, key) - outline.begin());
  const bool is_reversed = key(outline[(first + size - 1) % size]) < key(outline[(first + 1) % size]);
  const auto original = [&](uint32_t index) { return (is_reversed ? first + size - index : first + index) % size; };
  std::vector<Vec3> ordered(size);
  for (uint32_t index = 0; index < size; ++index) ordered[index] = outline[original(index)];
  std::vector<UVec3> triangles;
  triangulate(ordered, triangles);
  for (UVec3& each : triangles)
    each = {original(each.x), original(each[is_reversed ? 2 : 1]), original(each[is_reversed ? 1 : 2])};
  return triangles;
}

/// Returns a mesh of the triangles for which `is_marked` is `wanted`, with just the vertices that they use.
SharedMesh submesh(const MeshData& whole, const std::vector<bool>& is_marked, bool wanted) {
  MeshData part;
  Renumbering vertices(whole.positions.size());
  std::vector<uint32_t> faces;
  for (size_t index = 0; index < whole.indices.size(); ++index) {
    if (is_marked[index] != wanted) continue;
    faces.push_back(static_cast<uint32_t>(index));
    UVec3& corners = part.indices.emplace_back();
    for (int i = 0; i < 3; ++i) corners[i] = vertices(whole.indices[index][i]);
  }
  part.positions = vertices.gather(whole.positions);
  part.normals = vertices.gather(whole.normals);
  part.uvs = vertices.gather(whole.uvs);
  part.second_uvs = vertices.gather(whole.second_uvs);
  part.colors = vertices.gather(whole.colors);
  part.tangents = vertices.gather(whole.tangents);
  part.attributes = whole.attributes;
  gather_attributes(part.attributes, false, vertices.used());
  gather_attributes(part.attributes, true, faces);
  return std::make_shared<const Mesh>(std::move(part));
}

/// Returns a multiple of the signed volume inside the triangles that `is_among` selects. It is positive if they enclose
/// a solid and face outwards, negative if they face inwards, and 0 if they are not closed. They are closed if their
/// edges cancel, as their signatures then do.
double enclosed_volume(const Mesh& mesh, std::span<const uint64_t> signatures, auto is_among) {
  uint64_t edges = 0;
  double volume = 0;
  const DVec3 origin = mesh.data().positions.front();
  for (uint32_t face = 0; face < mesh.triangle_count(); ++face) {
    if (!is_among(face) || signatures[face] == 0) continue;
    const auto [a, b, c] = mesh.triangle(face);
    edges += signatures[face];
    volume += glm::dot(DVec3(a) - origin, glm::cross(DVec3(b) - origin, DVec3(c) - origin));
  }
  return edges == 0 ? volume : 0;
}

/// Finds the doubled triangles in part of a scene, and moves them to `doubled` nodes.
class DoubledFaceSplitter {
 public:
  DoubledFaceSplitter(Scene& scene, std::span<const NodeId> roots) : scene_(scene) {
    for (const NodeId root : roots) collect(root, 0, {});
    for (const auto& [space, nodes] : spaces_) mark(nodes);
  }

  bool apply() && {
    std::map<std::optional<MaterialId>, size_t> fully_doubled_uses;
    for (const auto& [id, split] : splits_)
      fully_doubled_uses[scene_.node(id).material] += split->single || split->is_inside_of_solid ? 0 : 1;
    for (const auto& [id, split] : splits_) {
      Node node = scene_.node(id);
      if (split->is_inside_of_solid) {
        node.shape = split->single ? std::optional<Shape>(split->single) : std::nullopt;
        node.deformation = nullptr;
        if (split->inner_material) nest(*split->inner_material, node.material.value());
        scene_.set_node(id, std::move(node));
        continue;
      }
      const std::optional<MaterialId> material =
          node.material
              ? std::optional(as_one_side(*node.material, fully_doubled_uses[node.material] == uses_[node.material]))
              : std::nullopt;
      if (split->single) {
        node.shape = split->single;
        node.children.insert(
            node.children.begin(),
            scene_.add_prototype({.name = node.name, .shape = split->doubled, .doubled = true, .material = material}));
      } else {
        node.material = material;
        node.doubled = true;
      }
      scene_.set_node(id, std::move(node));
    }
    return !splits_.empty();
  }

 private:
  /// A mesh divided into its single and its doubled triangles. Both meshes are null if all the triangles are doubled.
  struct Split {
    SharedMesh single, doubled;
    /// The doubled triangles repeat a closed solid's faces from within, and so are dropped.
    bool is_inside_of_solid = false;
    std::optional<MaterialId> inner_material;  ///< The material of that solid, if it fills a cavity in this mesh.
  };
  using Splits = std::vector<std::shared_ptr<const Split>>;

  /// Groups the meshes below a node by coordinate space. Two copies of a face coincide only if they have the same
  /// transform, and no node between them is animated.
  void collect(NodeId id, uint32_t space, Affine transform) {
    const Node& node = scene_.node(id);
    if (!node.visible || !seen_.insert(id).second) return;
    transform = transform * to_affine(node.transform);
    if (node.motion) std::tie(space, transform) = std::pair(++last_space_, Affine());
    if (node.shape && std::holds_alternative<SharedMesh>(*node.shape)) {
      spaces_[{space, std::bit_cast<std::array<uint64_t, 12>>(transform)}].push_back(id);
      ++uses_[node.material];
    }
    if (node.instance) collect(*node.instance, ++last_space_, {});
    for (const NodeId child : node.children) collect(child, space, transform);
  }

  const Mesh& mesh_of(NodeId id) const { return *std::get<SharedMesh>(scene_.node(id).shape.value()); }

  const Material& material_of(NodeId id) const {
    static const Material default_material;
    const std::optional<MaterialId> material = scene_.node(id).material;
    return material ? scene_.material(*material) : default_material;
  }

  /// Whether it matters which of two nodes' copies of a face a ray hits.
  bool differ(NodeId first, NodeId second) const {
    const Material& material = material_of(first);
    const bool is_plain = !needs_uvs(material) && material.opacity.is_always(1) &&
                          material.emission.is_always(Rgb(0)) && !material.encloses_solid();
    return !is_plain || scene_.node(first).material != scene_.node(second).material;
  }

  void mark(const std::vector<NodeId>& nodes) {
    std::vector<std::pair<const Mesh*, std::optional<MaterialId>>> key;
    key.reserve(nodes.size());
    for (const NodeId id : nodes) key.emplace_back(&mesh_of(id), scene_.node(id).material);
    const auto [known, is_new] = cached_splits_.try_emplace(std::move(key));
    if (is_new) known->second = find_splits(nodes);
    for (size_t index = 0; index < known->second.size(); ++index) {
      if (known->second[index]) splits_[nodes[index]] = known->second[index];
    }
  }

  Splits find_splits(const std::vector<NodeId>& nodes) const {
    if (std::ranges::none_of(nodes, [&](NodeId id) { return differ(id, nodes.front()); })) return {};
    std::vector<const Mesh*> meshes(nodes.size());
    std::ranges::transform(nodes, meshes.begin(), [&](NodeId id) { return &mesh_of(id); });
    const TwinFaces faces(meshes);
    const auto& [starts, signatures, twins] = faces;

    Splits splits(nodes.size());
    for (size_t index = 0; index < nodes.size(); ++index) {
      const Mesh& mesh = mesh_of(nodes[index]);
      std::vector<bool> is_doubled(mesh.triangle_count());
      uint32_t count = 0;
      for (uint32_t face = 0; face < is_doubled.size(); ++face) {
        const uint32_t twin = twins[starts[index] + face];
        if (twin == no_twin) continue;
        is_doubled[face] = differ(nodes[index], nodes[faces.mesh_of(twin)]);
        count += is_doubled[face] ? 1 : 0;
      }
      if (count == 0) continue;

      const std::span own_twins = std::span(twins).subspan(starts[index], mesh.triangle_count());
      const std::span own_signatures = std::span(signatures).subspan(starts[index]);
      const NodeId other = nodes[faces.mesh_of(std::ranges::min(own_twins))];
      if (count + mesh.unusable_count() >= mesh.triangle_count()) {
        splits[index] = split_of_fully_doubled(nodes[index], other, own_signatures,
                                               [&](uint32_t face) { return starts[index] + face < own_twins[face]; });
      } else if (scene_.node(nodes[index]).deformation) {
        continue;
      } else if (material_of(nodes[index]).encloses_solid()) {
        // A solid that touches a neighbour needs its faces there, unless they line a cavity which that neighbour fills.
        if (material_of(other).encloses_solid() &&
            enclosed_volume(mesh, own_signatures, [&](uint32_t face) { return is_doubled[face]; }) < 0) {
          splits[index] = std::make_shared<Split>(Split{.single = submesh(mesh.data(), is_doubled, false),
                                                        .is_inside_of_solid = true,
                                                        .inner_material = scene_.node(other).material});
        }
      } else {
        splits[index] = std::make_shared<Split>(
            Split{submesh(mesh.data(), is_doubled, false), submesh(mesh.data(), is_doubled, true)});
      }
    }
    return splits;
  }

  /// Handles a mesh whose triangles all have twins, some of them in the node `other`. Closed glass needs each face
  /// once, facing outwards and visible from both sides. Anything else is treated as a thin sheet.
  std::shared_ptr<const Split> split_of_fully_doubled(NodeId id, NodeId other, std::span<const uint64_t> signatures,
                                                      auto is_before_twin) const {
    if (!material_of(id).encloses_solid()) return std::make_shared<Split>();
    const Mesh& mesh = mesh_of(id);
    const double volume =
        enclosed_volume(mesh, signatures, [&](uint32_t face) { return other != id || is_before_twin(face); });
    if (volume == 0 || (other == id && scene_.node(id).deformation)) return std::make_shared<Split>();
    if (other != id) {
      if (volume > 0) return nullptr;
      return std::make_shared<Split>(Split{.is_inside_of_solid = material_of(other).encloses_solid()});
    }
    std::vector<bool> is_first(mesh.triangle_count());
    for (uint32_t face = 0; face < is_first.size(); ++face) is_first[face] = is_before_twin(face);
    return std::make_shared<Split>(
        Split{.single = submesh(mesh.data(), is_first, volume > 0), .is_inside_of_solid = true});
  }

  /// Gives the inner material priority over the outer one, so that light refracts by the ratio of their indices.
  void nest(MaterialId inner, MaterialId outer) {
    for (const auto& [id, priority] : {std::pair(outer, 1U), std::pair(inner, 2U)}) {
      Material material = scene_.material(id);
      material.priority = max(material.priority, priority);
      scene_.set_material(id, std::move(material));
    }
  }

  /// Returns the material that suits one side of a sheet.
  MaterialId as_one_side(MaterialId id, bool has_no_other_use) {
    if (const auto known = materials_.find(id); known != materials_.end()) return known->second;
    Material material = scene_.material(id);
    material.emits_both_sides = false;
    if (material.encloses_solid()) {  // A sheet has no inside.
      std::visit(
          [](auto& bsdf) {
            if constexpr (requires { bsdf.thin; }) bsdf.thin = true;
          },
          material.bsdf_params);
      material.medium.reset();
    }
    if (material == scene_.material(id)) return id;
    if (!has_no_other_use) return materials_[id] = scene_.add_material(std::move(material));
    scene_.set_material(id, std::move(material));
    return materials_[id] = id;
  }

  Scene& scene_;
  std::set<NodeId> seen_;
  uint32_t last_space_ = 0;
  std::map<std::pair<uint32_t, std::array<uint64_t, 12>>, std::vector<NodeId>> spaces_;
  /// Nodes that shared a mesh before it was split still share its parts, through this cache.
  std::map<std::vector<std::pair<const Mesh*, std::optional<MaterialId>>>, Splits> cached_splits_;
  std::map<NodeId, std::shared_ptr<const Split>> splits_;
  std::map<std::optional<MaterialId>, size_t> uses_;
  std::map<MaterialId, MaterialId> materials_;
};

}  // namespace

void triangulate_doubled_faces(PolygonMesh& mesh) {
  if (mesh.corners.size() == 3 * mesh.face_sizes.size()) return;
  std::vector<size_t> starts(mesh.face_sizes.size());
  std::exclusive_scan(mesh.face_sizes.begin(), mesh.face_sizes.end(), starts.begin(), size_t{0});
  const auto outline_of = [&](size_t face) {
    return std::span(&mesh.corners[starts[face]], mesh.face_sizes[face]) |
           std::views::transform([&](const auto& corner) { return mesh.positions[corner.position]; });
  };
  std::vector<uint64_t> signatures(starts.size());
  tbb::parallel_for(size_t{0}, starts.size(), [&](size_t face) {
    if (mesh.face_sizes[face] > 3) signatures[face] = signature_of(outline_of(face));
  });
  const std::vector<uint32_t> twins = find_twins(signatures);
  if (std::ranges::count(twins, no_twin) == std::ssize(twins)) return;

  PolygonMesh split;
  std::vector<uint32_t> origins;
  const auto repeat = [&](auto PolygonMesh::* array, size_t face) {
    if (!(mesh.*array).empty()) (split.*array).resize(split.face_sizes.size(), (mesh.*array)[face]);
  };
  for (size_t face = 0; face < starts.size(); ++face) {
    const std::span corners(&mesh.corners[starts[face]], mesh.face_sizes[face]);
    if (twins[face] == no_twin) {
      split.corners.insert(split.corners.end(), corners.begin(), corners.end());
      split.face_sizes.push_back(mesh.face_sizes[face]);
    } else {
      const auto outline = outline_of(face);
      for (const UVec3 triangle : symmetric_triangles({outline.begin(), outline.end()})) {
        split.corners.insert(split.corners.end(), {corners[triangle.x], corners[triangle.y], corners[triangle.z]});
        split.face_sizes.push_back(3);
      }
    }
    origins.resize(split.face_sizes.size(), static_cast<uint32_t>(face));
    repeat(&PolygonMesh::face_parts, face);
    repeat(&PolygonMesh::smoothing_groups, face);
    repeat(&PolygonMesh::face_colors, face);
  }
  gather_attributes(mesh.attributes, true, origins);
  mesh.corners = std::move(split.corners);
  mesh.face_sizes = std::move(split.face_sizes);
  mesh.face_parts = std::move(split.face_parts);
  mesh.smoothing_groups = std::move(split.smoothing_groups);
  mesh.face_colors = std::move(split.face_colors);
}

bool separate_doubled_faces(Scene& scene, std::span<const NodeId> roots) {
  return DoubledFaceSplitter(scene, roots).apply();
}

}  // namespace twinray::io
