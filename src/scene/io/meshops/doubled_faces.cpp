#include "scene/io/meshops/doubled_faces.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "scene/io/common/conversions.h"
#include "scene/io/meshops/triangulate.h"

namespace twinray::io {
namespace {

constexpr uint32_t no_twin = ~0U;

uint64_t scrambled(uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
  return (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9;
}

/// A sum over a face's directed edges. It does not depend on the first corner, and the other winding negates it.
uint64_t signature_of(uint32_t size, auto corner_at) {
  const auto hash_at = [&](uint32_t index) {
    const Vec3 point = corner_at(index % size) + 0.0f;  // Adding zero turns -0 into 0.
    const auto bits = [&](int axis) -> uint64_t { return std::bit_cast<uint32_t>(point[axis]); };
    return scrambled(scrambled(bits(0) << 32 | bits(1)) + bits(2));
  };
  uint64_t signature = 0;
  uint64_t from = hash_at(0);
  for (uint32_t index = 1; index <= size; ++index) {
    const uint64_t to = hash_at(index);
    signature += scrambled(from + 3 * to) - scrambled(to + 3 * from);
    from = to;
  }
  return signature;
}

/// For each signature, the index of one that is its negative. A signature of 0 has no twin.
std::vector<uint32_t> find_twins(std::span<const uint64_t> signatures) {
  std::vector<uint32_t> slots(std::bit_ceil(2 * signatures.size() + 2), no_twin);
  const auto slot_of = [&](uint64_t signature) -> uint32_t& {
    size_t slot = scrambled(signature) >> 20;
    while (slots[slot % slots.size()] != no_twin && signatures[slots[slot % slots.size()]] != signature) ++slot;
    return slots[slot % slots.size()];
  };
  for (uint32_t index = 0; index < signatures.size(); ++index) {
    if (signatures[index] != 0) slot_of(signatures[index]) = index;
  }
  std::vector<uint32_t> twins(signatures.size());
  tbb::parallel_for(size_t{0}, twins.size(), [&](size_t index) { twins[index] = slot_of(0 - signatures[index]); });
  return twins;
}

/// The two sides of a flat quad may have been cut along different diagonals. In the sum of two triangles' signatures
/// their common edge cancels, which leaves the quad's.
void pair_up_quads(std::span<const uint64_t> signatures, std::span<uint32_t> twins, auto triangle_at) {
  std::vector<uint64_t> quads(signatures.size());
  for (size_t face = 0; face + 1 < quads.size(); ++face) {
    if (twins[face] == no_twin && twins[face + 1] == no_twin) quads[face] = signatures[face] + signatures[face + 1];
  }
  const auto is_flat = [&](size_t face) {
    const auto normal_of = [&](size_t each) { return glm::normalize(DVec3(triangle_at(each).area_normal())); };
    return glm::dot(normal_of(face), normal_of(face + 1)) > 1 - 1e-8;
  };
  const std::vector<uint32_t> twin_quads = find_twins(quads);
  for (size_t face = 0; face < quads.size(); ++face) {
    if (twin_quads[face] == no_twin || !is_flat(face)) continue;
    twins[face] = twin_quads[face];
    twins[face + 1] = twin_quads[face] + 1;
  }
}

/// The same triangles for both windings and any first corner, but for their own winding.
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

/// The triangles for which `is_marked` is `wanted`, with just the vertices that they use.
SharedMesh part_of(const MeshData& whole, const std::vector<bool>& is_marked, bool wanted) {
  MeshData part;
  std::vector<uint32_t> numbers(whole.positions.size(), no_twin);
  std::vector<uint32_t> used;
  for (size_t index = 0; index < whole.indices.size(); ++index) {
    if (is_marked[index] != wanted) continue;
    UVec3& corners = part.indices.emplace_back();
    for (int i = 0; i < 3; ++i) {
      uint32_t& number = numbers[whole.indices[index][i]];
      if (number == no_twin) {
        number = static_cast<uint32_t>(used.size());
        used.push_back(whole.indices[index][i]);
      }
      corners[i] = number;
    }
  }
  const auto gather = [&](auto MeshData::* array) {
    for (size_t index = 0; index < used.size() && !(whole.*array).empty(); ++index)
      (part.*array).push_back((whole.*array)[used[index]]);
  };
  std::apply([&](auto... arrays) { (gather(arrays), ...); },
             std::tuple{&MeshData::positions, &MeshData::normals, &MeshData::uvs, &MeshData::second_uvs,
                        &MeshData::colors, &MeshData::tangents});
  return std::make_shared<const Mesh>(std::move(part));
}

/// Of some of a mesh's triangles: positive if they close around a solid and face outwards, negative if they face
/// inwards, and 0 if they do not close. They close if their edges cancel, as their signatures then do.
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

class Separation {
 public:
  Separation(Scene& scene, std::span<const NodeId> tops) : scene_(scene) {
    for (const NodeId top : tops) collect(top, 0, {});
    for (const auto& [space, nodes] : spaces_) mark(nodes);
  }

  bool apply() && {
    std::map<std::optional<MaterialId>, size_t> whole_uses;
    for (const auto& [id, cut] : cuts_)
      whole_uses[scene_.node(id).material] += cut->single || cut->is_inside_of_solid ? 0 : 1;
    for (const auto& [id, cut] : cuts_) {
      Node node = scene_.node(id);
      if (cut->is_inside_of_solid) {
        node.shape = cut->single ? std::optional<Shape>(cut->single) : std::nullopt;
        node.deformation = nullptr;
        if (cut->filling) nest(*cut->filling, node.material.value());
        scene_.set_node(id, std::move(node));
        continue;
      }
      const MaterialId material = front_only(node.material, whole_uses[node.material] == uses_[node.material]);
      if (cut->single) {
        node.shape = cut->single;
        node.children.insert(node.children.begin(),
                             scene_.add_prototype({.name = node.name, .shape = cut->doubled, .material = material}));
      } else {
        node.material = material;
      }
      scene_.set_node(id, std::move(node));
    }
    return !cuts_.empty();
  }

 private:
  /// A mesh's two kinds of triangles. Both are null if all are doubled.
  struct Cut {
    SharedMesh single, doubled;
    bool is_inside_of_solid = false;  ///< All but `single` repeat a closed solid's faces from within, and are dropped.
    std::optional<MaterialId> filling;  ///< Of that solid, if it fills a cavity in this one.
  };
  using Cuts = std::vector<std::shared_ptr<const Cut>>;

  /// Copies lie in the same place only if they have the same transform, and nothing between them moves.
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
    static const Material usual;
    const std::optional<MaterialId> material = scene_.node(id).material;
    return material ? scene_.material(*material) : usual;
  }

  /// Whether it matters which of the two a ray meets.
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
    const auto [known, is_new] = known_.try_emplace(std::move(key));
    if (is_new) known->second = find_cuts(nodes);
    for (size_t index = 0; index < known->second.size(); ++index) {
      if (known->second[index]) cuts_[nodes[index]] = known->second[index];
    }
  }

  Cuts find_cuts(const std::vector<NodeId>& nodes) const {
    if (std::ranges::none_of(nodes, [&](NodeId id) { return differ(id, nodes.front()); })) return {};
    std::vector<uint32_t> starts{0};
    for (const NodeId id : nodes) starts.push_back(starts.back() + mesh_of(id).triangle_count());
    std::vector<uint64_t> signatures(starts.back());
    for (size_t index = 0; index < nodes.size(); ++index) {
      const MeshData& mesh = mesh_of(nodes[index]).data();
      tbb::parallel_for(size_t{0}, mesh.indices.size(), [&](size_t face) {
        signatures[starts[index] + face] = signature_of(
            3, [&](uint32_t corner) { return mesh.positions[mesh.indices[face][static_cast<int>(corner)]]; });
      });
    }
    std::vector<uint32_t> twins = find_twins(signatures);
    const auto node_at = [&](size_t face) { return std::ranges::upper_bound(starts, face) - starts.begin() - 1; };
    pair_up_quads(signatures, twins, [&](size_t face) {
      return mesh_of(nodes[node_at(face)]).triangle(static_cast<uint32_t>(face - starts[node_at(face)]));
    });

    Cuts cuts(nodes.size());
    for (size_t index = 0; index < nodes.size(); ++index) {
      const Mesh& mesh = mesh_of(nodes[index]);
      std::vector<bool> is_doubled(mesh.triangle_count());
      uint32_t count = 0;
      for (uint32_t face = 0; face < is_doubled.size(); ++face) {
        const uint32_t twin = twins[starts[index] + face];
        if (twin == no_twin) continue;
        is_doubled[face] = differ(nodes[index], nodes[node_at(twin)]);
        count += is_doubled[face] ? 1 : 0;
      }
      if (count == 0) continue;

      const std::span own_twins = std::span(twins).subspan(starts[index], mesh.triangle_count());
      const std::span own_signatures = std::span(signatures).subspan(starts[index]);
      const NodeId other = nodes[node_at(std::ranges::min(own_twins))];
      if (count + mesh.unusable_count() >= mesh.triangle_count()) {
        cuts[index] = cut_of_whole(nodes[index], other, own_signatures,
                                   [&](uint32_t face) { return starts[index] + face < own_twins[face]; });
      } else if (scene_.node(nodes[index]).deformation) {
        continue;
      } else if (material_of(nodes[index]).encloses_solid()) {
        // It touches a neighbour, and needs its faces there; unless they line a cavity which that neighbour fills.
        if (material_of(other).encloses_solid() &&
            enclosed_volume(mesh, own_signatures, [&](uint32_t face) { return is_doubled[face]; }) < 0) {
          cuts[index] = std::make_shared<Cut>(Cut{.single = part_of(mesh.data(), is_doubled, false),
                                                  .is_inside_of_solid = true,
                                                  .filling = scene_.node(other).material});
        }
      } else {
        cuts[index] =
            std::make_shared<Cut>(Cut{part_of(mesh.data(), is_doubled, false), part_of(mesh.data(), is_doubled, true)});
      }
    }
    return cuts;
  }

  /// For a mesh whose triangles all have twins, some of them in `other`. Closed glass needs each face once, facing
  /// outwards, and from both sides. Anything else is a sheet.
  std::shared_ptr<const Cut> cut_of_whole(NodeId id, NodeId other, std::span<const uint64_t> signatures,
                                          auto is_before_twin) const {
    if (!material_of(id).encloses_solid()) return std::make_shared<Cut>();
    const Mesh& mesh = mesh_of(id);
    const double volume =
        enclosed_volume(mesh, signatures, [&](uint32_t face) { return other != id || is_before_twin(face); });
    if (volume == 0 || (other == id && scene_.node(id).deformation)) return std::make_shared<Cut>();
    if (other != id) {
      if (volume > 0) return nullptr;
      return std::make_shared<Cut>(Cut{.is_inside_of_solid = material_of(other).encloses_solid()});
    }
    std::vector<bool> is_first(mesh.triangle_count());
    for (uint32_t face = 0; face < is_first.size(); ++face) is_first[face] = is_before_twin(face);
    return std::make_shared<Cut>(Cut{.single = part_of(mesh.data(), is_first, volume > 0), .is_inside_of_solid = true});
  }

  /// So that light refracts by the ratio of their indices.
  void nest(MaterialId inner, MaterialId outer) {
    for (const auto& [id, priority] : {std::pair(outer, 1U), std::pair(inner, 2U)}) {
      Material material = scene_.material(id);
      material.priority = max(material.priority, priority);
      scene_.set_material(id, std::move(material));
    }
  }

  MaterialId front_only(std::optional<MaterialId> id, bool has_no_other_use) {
    if (const auto known = materials_.find(id); known != materials_.end()) return known->second;
    Material material = id ? scene_.material(*id) : Material{.name = "default"};
    material.front_only = true;
    if (material.encloses_solid()) {  // A sheet has no inside.
      std::visit(
          [](auto& kind) {
            if constexpr (requires { kind.thin; }) kind.thin = true;
          },
          material.bsdf_params);
      material.medium.reset();
    }
    if (!id || !has_no_other_use) return materials_[id] = scene_.add_material(std::move(material));
    scene_.set_material(*id, std::move(material));
    return materials_[id] = *id;
  }

  Scene& scene_;
  std::set<NodeId> seen_;
  uint32_t last_space_ = 0;
  std::map<std::pair<uint32_t, std::array<uint64_t, 12>>, std::vector<NodeId>> spaces_;
  std::map<std::vector<std::pair<const Mesh*, std::optional<MaterialId>>>, Cuts>
      known_;  ///< So that copies still share.
  std::map<NodeId, std::shared_ptr<const Cut>> cuts_;
  std::map<std::optional<MaterialId>, size_t> uses_;
  std::map<std::optional<MaterialId>, MaterialId> materials_;
};

}  // namespace

void triangulate_doubled_faces(PolygonMesh& mesh) {
  if (mesh.corners.size() == 3 * mesh.face_sizes.size()) return;
  std::vector<size_t> starts(mesh.face_sizes.size());
  std::exclusive_scan(mesh.face_sizes.begin(), mesh.face_sizes.end(), starts.begin(), size_t{0});
  const auto position = [&](size_t face, uint32_t corner) {
    return mesh.positions[mesh.corners[starts[face] + corner].position];
  };
  std::vector<uint64_t> signatures(starts.size());
  tbb::parallel_for(size_t{0}, starts.size(), [&](size_t face) {
    if (mesh.face_sizes[face] > 3)
      signatures[face] = signature_of(mesh.face_sizes[face], [&](uint32_t corner) { return position(face, corner); });
  });
  const std::vector<uint32_t> twins = find_twins(signatures);
  if (std::ranges::count(twins, no_twin) == std::ssize(twins)) return;

  PolygonMesh cut;
  const auto repeat = [&](auto PolygonMesh::* array, size_t face) {
    if (!(mesh.*array).empty()) (cut.*array).resize(cut.face_sizes.size(), (mesh.*array)[face]);
  };
  for (size_t face = 0; face < starts.size(); ++face) {
    const std::span corners(&mesh.corners[starts[face]], mesh.face_sizes[face]);
    if (twins[face] == no_twin) {
      cut.corners.insert(cut.corners.end(), corners.begin(), corners.end());
      cut.face_sizes.push_back(mesh.face_sizes[face]);
    } else {
      std::vector<Vec3> outline(corners.size());
      for (uint32_t corner = 0; corner < corners.size(); ++corner) outline[corner] = position(face, corner);
      for (const UVec3 triangle : symmetric_triangles(std::move(outline))) {
        cut.corners.insert(cut.corners.end(), {corners[triangle.x], corners[triangle.y], corners[triangle.z]});
        cut.face_sizes.push_back(3);
      }
    }
    repeat(&PolygonMesh::face_parts, face);
    repeat(&PolygonMesh::smoothing_groups, face);
    repeat(&PolygonMesh::face_colors, face);
  }
  mesh.corners = std::move(cut.corners);
  mesh.face_sizes = std::move(cut.face_sizes);
  mesh.face_parts = std::move(cut.face_parts);
  mesh.smoothing_groups = std::move(cut.smoothing_groups);
  mesh.face_colors = std::move(cut.face_colors);
}

bool separate_doubled_faces(Scene& scene, std::span<const NodeId> tops) { return Separation(scene, tops).apply(); }

}  // namespace twinray::io
