#include "scene/io/gltf/primitive.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "scene/io/gltf/compression.h"

namespace twinray::io::gltf {
namespace {

enum Mode : uint32_t { list = 4, strip = 5, fan = 6 };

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

std::vector<Affine> joint_transforms(const Item& skin, const Document& document, const Hierarchy& hierarchy) {
  std::vector<Affine> joints;
  for (const json::Entry& node : skin.list("joints"))
    joints.push_back(hierarchy.world_from(document.nodes.index_of(node)));
  if (const auto reference = skin.find("inverseBindMatrices")) {
    const Numbers matrices = read_numbers(document, *reference, {16, 16});
    if (matrices.count() < joints.size()) reference->fail("must have a matrix for each joint");
    for (size_t joint = 0; joint < joints.size(); ++joint) {
      glm::dmat4 matrix;
      for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = matrices.values[16 * joint + i];
      joints[joint] = joints[joint] * Affine::from_matrix(matrix);
    }
  }
  return joints;
}

class PrimitiveReader {
 public:
  PrimitiveReader(const PrimitiveUse& use, const Document& document) : use_(use), document_(document) {
    if (use.primitive.extension("KHR_draco_mesh_compression")) draco_ = decode_draco(use.primitive, document);
  }

  MeshData read(const Hierarchy& hierarchy) && {
    mesh_.positions = attribute("POSITION", {3, 3}).vectors<3>();
    mesh_.indices = triangles();
    mesh_.normals = attribute("NORMAL", {3, 3}).vectors<3>();
    if (!mesh_.normals.empty()) mesh_.tangents = attribute("TANGENT", {4, 4}).vectors<4>();
    mesh_.uvs = attribute(fmt::format("TEXCOORD_{}", use_.uv_sets[0]), {2, 2}).vectors<2>();
    mesh_.second_uvs = attribute(fmt::format("TEXCOORD_{}", use_.uv_sets[1]), {2, 2}).vectors<2>();
    mesh_.colors = attribute("COLOR_0", {3, 4}).vectors<4>();
    if (use_.skin) apply_skin(joint_transforms(use_.skin, document_, hierarchy));
    return std::move(mesh_);
  }

 private:
  /// With the morph targets added. It is empty if the primitive has none of that name, and else as long as the first.
  Numbers attribute(const std::string& name, const Range& widths) {
    const auto reference = use_.primitive["attributes"].find(name);
    if (!reference) return {};
    Numbers numbers = draco_ && draco_->attributes.contains(name) ? std::move(draco_->attributes[name])
                                                                  : read_numbers(document_, *reference, widths);
    require_vertex_count(numbers, *reference);

    const std::vector<Item> targets = use_.primitive.items("targets");
    for (size_t index = 0; index < min(targets.size(), use_.weights.size()); ++index) {
      const auto target = use_.weights[index] == 0 ? std::nullopt : targets[index].find(name);
      if (!target) continue;
      const Numbers changes = read_numbers(document_, *target, {1, static_cast<double>(numbers.width)});
      require_vertex_count(changes, *target);
      for (size_t i = 0; i < changes.values.size(); ++i) {
        numbers.values[i / changes.width * numbers.width + i % changes.width] +=
            use_.weights[index] * changes.values[i];
      }
    }
    return numbers;
  }

  void require_vertex_count(const Numbers& numbers, const json::Entry& reference) {
    if (!vertex_count_) vertex_count_ = numbers.count();
    if (numbers.count() != vertex_count_) {
      reference.fail(
          fmt::format("has {} elements, but the primitive has {} positions", numbers.count(), *vertex_count_));
    }
  }

  std::vector<UVec3> triangles() const {
    const auto reference = use_.primitive.find("indices");
    std::vector<uint32_t> corners;
    if (draco_) {
      corners = draco_->indices;
    } else if (reference) {
      corners = read_indices(document_, *reference);
    } else {
      corners.resize(mesh_.positions.size());
      std::iota(corners.begin(), corners.end(), 0);
    }
    if (const auto last = std::ranges::max_element(corners); last != corners.end() && *last >= mesh_.positions.size()) {
      (reference ? reference->place() : use_.primitive.place())
          .fail(fmt::format("there is no vertex {}; the primitive has {}, counted from 0", *last,
                            mesh_.positions.size()));
    }
    return assemble(corners, draco_ ? list : mode_of(use_.primitive));
  }

  /// Each vertex's transform. The weights need not add up to 1; a vertex that has none stays where it is.
  std::vector<Affine> blend(std::span<const Affine> joints) {
    std::vector<Affine> blended(mesh_.positions.size(), Affine{glm::dmat3(0)});
    std::vector<double> totals(blended.size());
    for (int set = 0;; ++set) {
      const Numbers indices = attribute(fmt::format("JOINTS_{}", set), {4, 4});
      const Numbers weights = attribute(fmt::format("WEIGHTS_{}", set), {4, 4});
      if (indices.values.empty() || indices.values.size() != weights.values.size()) break;
      for (size_t i = 0; i < weights.values.size(); ++i) {
        const double weight = weights.values[i];
        if (weight == 0) continue;
        if (!(indices.values[i] >= 0 && indices.values[i] < static_cast<double>(joints.size()))) {
          use_.primitive.place().fail(
              fmt::format("there is no joint {}; the skin has {}, counted from 0", indices.values[i], joints.size()));
        }
        const Affine& joint = joints[static_cast<size_t>(indices.values[i])];
        blended[i / weights.width].linear += joint.linear * weight;
        blended[i / weights.width].translation += joint.translation * weight;
        totals[i / weights.width] += weight;
      }
    }
    for (size_t vertex = 0; vertex < blended.size(); ++vertex) {
      blended[vertex] = totals[vertex] > 0 ? Affine::scaling(DVec3(1 / totals[vertex])) * blended[vertex] : Affine();
    }
    return blended;
  }

  void apply_skin(std::span<const Affine> joints) {
    const std::vector<Affine> transforms = blend(joints);
    for (size_t vertex = 0; vertex < transforms.size(); ++vertex) {
      const Affine& transform = transforms[vertex];
      mesh_.positions[vertex] = transform.point(mesh_.positions[vertex]);
      if (!mesh_.normals.empty()) {
        const DVec3 normal = DVec3(mesh_.normals[vertex]) * glm::inverse(transform.linear);
        mesh_.normals[vertex] = is_finite(Vec3(glm::normalize(normal))) ? Vec3(glm::normalize(normal)) : Vec3(0);
      }
      if (!mesh_.tangents.empty()) {
        Vec4& tangent = mesh_.tangents[vertex];
        tangent = {Vec3(transform.linear * DVec3(tangent)), transform.determinant() < 0 ? -tangent.w : tangent.w};
      }
    }
    for (UVec3& corners : mesh_.indices) {
      if (transforms[corners.x].determinant() < 0) std::swap(corners.y, corners.z);
    }
  }

  const PrimitiveUse& use_;
  const Document& document_;
  std::optional<DracoMesh> draco_;
  std::optional<size_t> vertex_count_;
  MeshData mesh_;
};

}  // namespace

bool has_triangles(const Item& primitive) {
  return mode_of(primitive) >= list && primitive["attributes"].find("POSITION");
}

uint64_t triangle_count(const Item& primitive, const Document& document) {
  const json::Entry corners = primitive.find("indices").value_or(primitive["attributes"].require("POSITION"));
  return triangles_of(document.accessors[corners].whole("count"), mode_of(primitive));
}

SharedMesh read_primitive(const PrimitiveUse& use, const Document& document, const Hierarchy& hierarchy) {
  return std::make_shared<const Mesh>(PrimitiveReader(use, document).read(hierarchy));
}

}  // namespace twinray::io::gltf
