#include "render/flatten/geometry/bvh_store.h"

#include <tbb/parallel_invoke.h>

#include "render/bvh/refit.h"
#include "render/flatten/geometry/seams.h"

namespace twinray {
namespace {

/// Converts a node's indices from relative to its own BVH to relative to the scene's arrays.
kernel::WideNode relocated(kernel::WideNode node, const StoredBvh& place) {
  node.first_child += place.nodes.first;
  node.first_primitive += place.triangles.first;
  return node;
}

}  // namespace

TriangleBvh::TriangleBvh(std::vector<BvhPart> parts, const BvhBuilder& build)
    : parts_(std::move(parts)), seams_(parts_.size()), part_starts_{0} {
  for (const BvhPart& part : parts_) part_starts_.push_back(part_starts_.back() + part.mesh->triangle_count());
  if (!parts_.empty()) pieces_ = pieces_of(*parts_.front().mesh);
  const auto find_all_seams = [&] {
    tbb::parallel_for(size_t{0}, parts_.size(), [&](size_t index) { seams_[index] = find_seams(*parts_[index].mesh); });
  };
  tbb::parallel_invoke([&] { bvh_ = build(triangle_boxes(), {}); }, find_all_seams);
}

void TriangleBvh::move_to(const Affine& to_world, const BvhBuilder& build) {
  const Affine before = std::exchange(parts_.front().to_world, to_world).value();
  const GrowingArray<Bounds> boxes = triangle_boxes();

  // Rounding at the new place may give an area to a triangle that had none, and for which the BVH has no leaf.
  const auto is_usable = [](const Bounds& box) { return !box.is_empty(); };
  const auto in_leaves = std::ranges::count_if(bvh_.primitives, [&](uint32_t leaf) { return is_usable(boxes[leaf]); });
  if (before.linear == to_world.linear && in_leaves == std::ranges::count_if(boxes, is_usable)) {
    refit(bvh_, boxes);
  } else {
    bvh_ = build(boxes, {});
  }
}

GrowingArray<Bounds> TriangleBvh::triangle_boxes() const {
  GrowingArray<Bounds> boxes;
  if (!pieces_.empty()) {
    boxes.resize(static_cast<uint32_t>(pieces_.size()));
    tbb::parallel_for(0U, boxes.size(), [&](uint32_t index) {
      const kernel::CurveLeaf leaf = leaf_of(*parts_.front().mesh, pieces_[index], index);
      boxes[index] = leaf.reach > 0 ? leaf.bounds() : Bounds();
    });
    return boxes;
  }
  boxes.resize(part_starts_.back());
  tbb::parallel_for(size_t{0}, parts_.size(), [&](size_t index) {
    const BvhPart& part = parts_[index];
    tbb::parallel_for(tbb::blocked_range(0U, part.mesh->triangle_count(), 1024), [&](const auto& range) {
      for (uint32_t primitive = range.begin(); primitive < range.end(); ++primitive) {
        Bounds& box = boxes[part_starts_[index] + primitive];
        if (part.mesh->keys().empty()) {
          const auto triangle = part.triangle(primitive);
          box = triangle ? kernel::LeafTriangle::tree_bounds(*triangle) : Bounds();
        } else {
          const Bounds swept = part.mesh->swept_bounds(primitive);
          box = swept.is_empty() ? swept : kernel::LeafTriangle::tree_bounds(swept);
        }
      }
    });
  });
  return boxes;
}

kernel::LeafTriangle TriangleBvh::leaf(uint32_t index) const {
  const uint32_t number = bvh_.primitives[index];
  if (!pieces_.empty()) return bit_cast<kernel::LeafTriangle>(leaf_of(*parts_.front().mesh, pieces_[number], number));
  const auto part = static_cast<uint32_t>(std::ranges::upper_bound(part_starts_, number) - part_starts_.begin() - 1);
  const uint32_t primitive = number - part_starts_[part];
  if (const Mesh& mesh = *parts_[part].mesh; !mesh.keys().empty())
    return kernel::LeafTriangle::from(mesh.triangle(primitive), part, primitive, kernel::LeafTriangle::deforming);
  const std::optional<Triangle> triangle = parts_[part].triangle(primitive);
  if (!triangle) return {};
  return kernel::LeafTriangle::from(*triangle, part, primitive, seams_[part].empty() ? 0 : seams_[part][primitive]);
}

StoredBvh BvhStore::add(const TriangleBvh& bvh) {
  const Run triangles = triangles_.allocate(static_cast<uint32_t>(bvh.bvh().primitives.size()));
  triangles_.array().write(triangles, [&](uint32_t index) { return bvh.leaf(index); });
  return add(bvh.bvh(), triangles);
}

StoredBvh BvhStore::add(const WideBvh& bvh, Run triangles) {
  const StoredBvh stored{nodes_.allocate(static_cast<uint32_t>(bvh.nodes.size())), triangles, bvh.bounds};
  nodes_.array().write(stored.nodes, [&](uint32_t index) { return relocated(bvh.nodes[index], stored); });
  return stored;
}

void BvhStore::replace_node(const StoredBvh& stored, const WideBvh& bvh, uint32_t index) {
  nodes_.array().set(stored.nodes.first + index, relocated(bvh.nodes[index], stored));
}

void BvhStore::remove(const StoredBvh& bvh) {
  nodes_.release(bvh.nodes);
  triangles_.release(bvh.triangles);
}

void BvhStore::disable_parts(const StoredBvh& bvh, const std::vector<bool>& marked) {
  auto& triangles = triangles_.array();
  triangles.write(bvh.triangles, [&](uint32_t index) {
    const kernel::LeafTriangle& triangle = triangles[bvh.triangles.first + index];
    return marked[triangle.object()] ? kernel::LeafTriangle{} : triangle;
  });
}

}  // namespace twinray
