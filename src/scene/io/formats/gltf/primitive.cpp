#include "scene/io/formats/gltf/primitive.h"

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <numeric>

#include "scene/io/formats/gltf/compression.h"

namespace twinray::io::gltf {
namespace {

enum Mode : uint32_t { points = 0, lines = 1, line_loop = 2, line_strip = 3, list = 4, strip = 5, fan = 6 };

uint32_t mode_of(const Item& primitive) { return primitive.whole("mode", list, {0, fan}); }

uint64_t triangles_of(uint64_t corners, uint32_t mode) {
  return mode == list ? corners / 3 : max<uint64_t>(corners, 2) - 2;
}

std::vector<UVec3> assemble(std::span<const uint32_t> corners, uint32_t mode) {
  std::vector<UVec3> triangles(triangles_of(corners.size(), mode));
  for (size_t i = 0; i < triangles.size(); ++i) {
    if (mode == list) triangles[i] = {corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]};
    if (mode == strip) triangles[i] = {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]};
    if (mode == fan) triangles[i] = {corners[i + 1], corners[i + 2], corners[0]};
  }
  return triangles;
}

/// Morph targets may be sparse, so the size of the file does not bound them.
constexpr uint64_t max_morph_numbers = uint64_t{1} << 30;

class PrimitiveReader {
 public:
  PrimitiveReader(const PrimitiveUse& use, const Document& document, const Rig& rig)
      : use_(use), document_(document), weights_(rig.state(use.node, 0).weights), morphs_(rig.morphs(use.node)) {
    if (use.primitive.extension("KHR_draco_mesh_compression")) draco_ = decode_draco(use.primitive, document);
  }

  PolygonMesh read_points_or_lines(const Rig& rig, Moment moment) {
    MeshData vertices = read().posed(rig, use_.node, moment);
    PolygonMesh mesh;
    mesh.line_points = corners(vertices.positions.size());
    mesh.positions = std::move(vertices.positions);
    mesh.uvs = std::move(vertices.uvs);
    mesh.second_uvs = std::move(vertices.second_uvs);
    mesh.colors = std::move(vertices.colors);

    std::vector<uint32_t>& path = mesh.line_points;
    const uint32_t mode = mode_of(use_.primitive);
    if (mode == line_loop && path.size() > 2) path.push_back(path.front());
    const auto size = static_cast<uint32_t>(mode == points ? 1 : (mode == lines ? 2 : max<size_t>(path.size(), 1)));
    mesh.line_sizes.assign(path.size() / size, size);
    path.resize(mesh.line_sizes.size() * size);
    if (path.empty()) mesh.positions.clear();
    return mesh;
  }

  DeformableMesh read() {
    DeformableMesh deformable{.positions = morphable("POSITION", {3, 3})};
    const uint32_t mode = draco_ ? list : mode_of(use_.primitive);
    if (mode >= list) deformable.triangles = assemble(corners(deformable.positions.base.count()), mode);
    deformable.normals = morphable("NORMAL", {3, 3});
    if (deformable.normals.base.count() > 0) deformable.tangents = morphable("TANGENT", {4, 4});
    deformable.uvs = morphable(fmt::format("TEXCOORD_{}", use_.uv_sets[0]), {2, 2});
    deformable.second_uvs = morphable(fmt::format("TEXCOORD_{}", use_.uv_sets[1]), {2, 2});
    deformable.colors = morphable("COLOR_0", {3, 4});
    deformable.topology = read_own_topology(use_.primitive.extension(own_extension), document_,
                                            deformable.positions.base, deformable.triangles);
    if (use_.skin) deformable.skin = read_skin();
    return deformable;
  }

 private:
  /// Reads a vertex attribute. It is empty if the primitive has none of that name, and must otherwise be as long as the
  /// first that was read.
  AccessorData attribute(const std::string& name, const Range& widths) {
    const auto reference = use_.primitive["attributes"].find(name);
    if (!reference) return {};
    AccessorData numbers = draco_ && draco_->attributes.contains(name) ? std::move(draco_->attributes[name])
                                                                       : read_accessor(document_, *reference, widths);
    require_vertex_count(numbers, *reference);
    return numbers;
  }

  Morphable morphable(const std::string& name, const Range& widths) {
    Morphable result{attribute(name, widths)};
    if (result.base.count() == 0) return result;
    const std::vector<Item> targets = use_.primitive.items("targets");
    result.targets.resize(min(targets.size(), weights_.size()));
    for (size_t index = 0; index < result.targets.size(); ++index) {
      const auto target = morphs_ || weights_[index] != 0 ? targets[index].find(name) : std::nullopt;
      if (!target) continue;
      result.targets[index] = read_accessor(document_, *target, {1, min<double>(result.base.width, widths.highest)});
      require_vertex_count(result.targets[index], *target);
      morph_numbers_ += result.targets[index].values.size();
      if (morph_numbers_ > max_morph_numbers)
        target->location().fail(fmt::format("the morph targets are over the limit of {} numbers", max_morph_numbers));
    }
    return result;
  }

  void require_vertex_count(const AccessorData& numbers, const json::Entry& reference) {
    if (!vertex_count_) vertex_count_ = numbers.count();
    if (numbers.count() != vertex_count_) {
      reference.fail(
          fmt::format("has {} elements, but the primitive has {} positions", numbers.count(), *vertex_count_));
    }
  }

  std::vector<uint32_t> corners(size_t vertices) const {
    const auto reference = use_.primitive.find("indices");
    std::vector<uint32_t> corners;
    if (draco_) {
      corners = draco_->indices;
    } else if (reference) {
      corners = read_indices(document_, *reference);
    } else {
      corners.resize(vertices);
      std::iota(corners.begin(), corners.end(), 0);
    }
    if (const auto last = std::ranges::max_element(corners); last != corners.end() && *last >= vertices) {
      (reference ? reference->location() : use_.primitive.location())
          .fail(fmt::format("there is no vertex {}; the primitive has {}, counted from 0", *last, vertices));
    }
    return corners;
  }

  Skin read_skin() {
    Skin skin;
    for (const json::Entry& node : use_.skin.list("joints")) skin.joints.push_back(document_.nodes.index_of(node));
    const size_t count = skin.joints.size();
    if (const auto reference = use_.skin.find("inverseBindMatrices")) {
      const AccessorData matrices = read_accessor(document_, *reference, {16, 16});
      if (matrices.count() < count) reference->fail("must have a matrix for each joint");
      for (size_t joint = 0; joint < count; ++joint)
        skin.inverse_binds.push_back(Affine::from_matrix(glm::dmat4(glm::make_mat4(&matrices.values[16 * joint]))));
    }
    for (int set = 0;; ++set) {
      AccessorData joints = attribute(fmt::format("JOINTS_{}", set), {4, 4});
      AccessorData weights = attribute(fmt::format("WEIGHTS_{}", set), {4, 4});
      if (joints.values.empty() || joints.values.size() != weights.values.size()) return skin;
      for (size_t i = 0; i < joints.values.size(); ++i) {
        const float joint = joints.values[i];
        if (weights.values[i] != 0 && !(joint >= 0 && joint < static_cast<double>(count)))
          use_.primitive.location().fail(
              fmt::format("there is no joint {}; the skin has {}, counted from 0", joint, count));
      }
      skin.influences.push_back({std::move(joints), std::move(weights)});
    }
  }

  const PrimitiveUse& use_;
  const Document& document_;
  std::vector<float> weights_;
  bool morphs_;
  std::optional<DracoMesh> draco_;
  std::optional<size_t> vertex_count_;
  uint64_t morph_numbers_ = 0;
};

}  // namespace

bool has_triangles(const Item& primitive) {
  return mode_of(primitive) >= list && primitive["attributes"].find("POSITION");
}

bool has_points_or_lines(const Item& primitive) {
  return mode_of(primitive) < list && primitive["attributes"].find("POSITION");
}

uint64_t triangle_count(const Item& primitive, const Document& document) {
  const json::Entry corners = primitive.find("indices").value_or(primitive["attributes"].require("POSITION"));
  return triangles_of(document.accessors[corners].whole("count"), mode_of(primitive));
}

DeformableMesh read_primitive(const PrimitiveUse& use, const Document& document, const Rig& rig) {
  return PrimitiveReader(use, document, rig).read();
}

PolygonMesh read_points_or_lines(const PrimitiveUse& use, const Document& document, const Rig& rig, Moment moment) {
  return PrimitiveReader(use, document, rig).read_points_or_lines(rig, moment);
}

}  // namespace twinray::io::gltf
