#pragma once

#include <array>
#include <span>
#include <string_view>

#include "render/kernel/accel/wide_node.h"
#include "render/kernel/data/leaf_triangle.h"

// BVH traversal for a stream of rays, with one ray in each SIMD lane. It visits the nodes in the GPU's order, and a
// lane takes the stream's next ray as soon as its own has finished. No branch depends on a single ray, and memory is
// prefetched a step ahead, so incoherent rays lose little to mispredictions and cache misses.
//
// This part is compiled for each instruction set. It only finds which primitives the rays meet, and a LeafVisitor
// decides which of those count.

namespace twinray::stream {

/// The most lanes that any instruction set has.
inline constexpr uint32_t max_lanes = 16;

/// A ray of a stream, in rows of 16 bytes. StreamTraversal::prepare() fills in the members that PreparedRay has too.
struct alignas(64) StreamRay {
  /// The reach of a ray that needs no more traversal.
  static constexpr float finished = -1;

  Vec3 origin{0};
  float reach = finished;  ///< The distance beyond which primitives do not matter.
  alignas(16) Vec3 direction{0};
  alignas(16) Vec3 inverse_direction{0};
  uint32_t main_axis = 0;
  Vec2 shear{0};

  kernel::PreparedRay prepared() const {
    kernel::PreparedRay ray;
    ray.origin = origin;
    ray.inverse_direction = inverse_direction;
    ray.main_axis = main_axis;
    ray.shear = shear;
    return ray;
  }
};

/// Rays to traverse. They must be followed by `max_lanes` more that are finished, which idle lanes read.
struct Stream {
  StreamRay* rays;
  uint32_t count;
};

/// Some pairs of a ray and a primitive.
struct LeafPairs {
  /// The rays that take a step together.
  static constexpr uint32_t rays_per_step = 64;

  template <typename T>
  using Column =
      std::array<T, rays_per_step * kernel::WideNode::slots * kernel::WideNode::primitives_per_slot + max_lanes>;

  uint32_t count = 0;
  Column<uint32_t> rays, primitives;
};

/// The intersections of some rays with triangles, as LeafTriangle::intersect() finds them.
struct TriangleHits : LeafPairs {
  Column<float> distances;
  std::array<Column<float>, 3> weights;
};

/// Takes what the rays meet. It may shorten their reach, or finish them.
class LeafVisitor {
 public:
  virtual void visit_triangles(const TriangleHits& hits) = 0;

  /// Takes the instances whose slots of the TLAS the rays enter.
  virtual void visit_instances(const LeafPairs& pairs) = 0;

 protected:
  ~LeafVisitor() = default;
};

/// The traversal as compiled for one instruction set.
struct StreamTraversal {
  std::string_view instruction_set;

  /// Computes the rest of each ray from its direction.
  void (*prepare)(Stream stream);

  /// Traverses the BLAS with this root and these `triangles`; or, if those are null, the TLAS.
  void (*traverse)(Stream stream, const kernel::WideNode* nodes, uint32_t root, const kernel::LeafTriangle* triangles,
                   LeafVisitor& visitor);
};

/// Returns the traversals that this build has and this processor can run, fastest first. There are none in a build
/// without Highway.
std::span<const StreamTraversal> stream_traversals();

}  // namespace twinray::stream
