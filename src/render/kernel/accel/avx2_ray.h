#pragma once

#include <immintrin.h>

#include <cstddef>

#include "render/kernel/accel/wide_node.h"
#include "render/kernel/data/leaf_triangle.h"

// NOLINTBEGIN(portability-simd-intrinsics): other processors use the traversal in traversal.h.
namespace twinray::kernel::avx2 {

/// A ray broadcast over SIMD lanes, to be tested against all slots of a node or all edges of a triangle at once.
class SimdRay {
 public:
  explicit SimdRay(const PreparedRay& ray)
      : origin_(twice(ray.origin)),
        inverse_(twice(ray.inverse_direction)),
        shear_x_(_mm_set1_ps(ray.shear.x)),
        shear_y_(_mm_set1_ps(ray.shear.y)) {
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const uint32_t is_negative = bit_cast<uint32_t>(ray.inverse_direction[static_cast<int>(axis)]) >> 31;
      entry_planes_[axis] = offsetof(WideNode, planes) + sizeof(WideNode::Planes) * axis + half_of_planes * is_negative;
      rows_[axis] = (ray.main_axis + 1 + axis) % 3;
    }
    const __m128i permutation =
        _mm_setr_epi32(static_cast<int>(rows_[0]), static_cast<int>(rows_[1]), static_cast<int>(rows_[2]), 3);
    const __m128 origin = _mm_permutevar_ps(_mm256_castps256_ps128(origin_), permutation);
    // A triangle's fourth lanes hold ids. As floats these are denormals, which Intel's processors multiply very slowly.
    const auto with_last_one = [](__m128 lanes) { return _mm_blend_ps(lanes, _mm_set1_ps(1), 8); };
    origins_[0] = with_last_one(_mm_permute_ps(origin, 0x00));
    origins_[1] = with_last_one(_mm_permute_ps(origin, 0x55));
    origins_[2] = with_last_one(_mm_permute_ps(origin, 0xaa));
    permuted_inverse_ = _mm_permutevar_ps(_mm256_castps256_ps128(inverse_), permutation);
  }

  struct Slots {
    __m256i entries;  ///< For each slot, the float bits of a lower bound on the distance to its AABB.
    uint32_t missed;  ///< The slots that the ray misses, as a slot mask (see WideNode).
  };

  /// Tests the ray against all eight AABBs of a node, with the same slack as WideNode::intersect().
  Slots intersect(const WideNode& node, float limit, float min_distance = 0) const {
    const auto* bytes = reinterpret_cast<const char*>(&node);
    const __m256 step = cells_of(bytes) * inverse_;
    const __m256 start = (_mm256_broadcast_ps(reinterpret_cast<const __m128*>(bytes)) - origin_) * inverse_;
    const __m256 slack = _mm256_fmadd_ps(_mm256_set1_ps(0x1p-20f), magnitude(start), magnitude(step) * 0x1p-7f);

    const auto distances = [&]<int axis>(size_t side, __m256 offset) {
      const __m256i planes = _mm256_cvtepu8_epi32(_mm_loadu_si64(bytes + (entry_planes_[axis] ^ side)));
      return _mm256_castps_si256(_mm256_fmadd_ps(_mm256_cvtepi32_ps(planes), _mm256_permute_ps(step, axis * 0x55),
                                                 _mm256_permute_ps(offset, axis * 0x55)));
    };
    const auto fold = [&](auto pick, size_t side, __m256 offset, float bound) {
      return pick(pick(distances.template operator()<0>(side, offset), distances.template operator()<1>(side, offset)),
                  pick(distances.template operator()<2>(side, offset), _mm256_castps_si256(_mm256_set1_ps(bound))));
    };
    const __m256i entries =
        fold([](__m256i a, __m256i b) { return _mm256_max_epi32(a, b); }, 0, start - slack, min_distance);
    const __m256i exits =
        fold([](__m256i a, __m256i b) { return _mm256_min_epi32(a, b); }, half_of_planes, start + slack, limit);
    return {entries, static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_cmpgt_epi32(entries, exits)))};
  }

  /// Tests the ray against a triangle. It performs the same operations as LeafTriangle::intersect(), and gives the same
  /// bits.
  LeafTriangle::Intersection intersect(const LeafTriangle& triangle) const {
    const auto corners = [&](int axis) {
      return _mm_load_ps(reinterpret_cast<const float*>(&triangle.rows[rows_[axis]])) - origins_[axis];
    };
    const __m128 x = corners(0);
    const __m128 y = corners(1);
    const __m128 z = corners(2);
    const __m128 sheared_x = _mm_fnmadd_ps(z, shear_x_, x);
    const __m128 sheared_y = _mm_fnmadd_ps(z, shear_y_, y);

    // The cross product, with its last component first.
    const __m128 product = next(sheared_x) * sheared_y;
    const __m128 weights =
        _mm_fmsub_ps(sheared_x, next(sheared_y), product) + _mm_fnmadd_ps(next(sheared_x), sheared_y, product);
    const bool any_negative = (_mm_movemask_ps(_mm_cmplt_ps(weights, _mm_setzero_ps())) & 7) != 0;
    const bool any_positive = (_mm_movemask_ps(_mm_cmpgt_ps(weights, _mm_setzero_ps())) & 7) != 0;
    if (any_negative == any_positive) return {};
    return LeafTriangle::finish_intersection({to_vector(x), to_vector(y), to_vector(z)}, to_vector(next(weights)),
                                             to_vector(permuted_inverse_));
  }

 private:
  static constexpr size_t half_of_planes = offsetof(WideNode::Planes, upper);

  static __m256 twice(Vec3 v) { return _mm256_setr_ps(v.x, v.y, v.z, 0, v.x, v.y, v.z, 0); }
  static __m256 magnitude(__m256 lanes) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), lanes); }
  static __m128 next(__m128 lanes) { return _mm_permute_ps(lanes, _MM_SHUFFLE(0, 0, 2, 1)); }
  static Vec3 to_vector(__m128 lanes) { return {lanes[0], lanes[1], lanes[2]}; }

  /// Returns WideNode::cell() in both halves of a register.
  static __m256 cells_of(const char* node) {
    const __m128i packed = _mm_loadu_si128(reinterpret_cast<const __m128i*>(node + offsetof(WideNode, cell_x)));
    const __m128i upper_halves = _mm_setr_epi8(-1, -1, 2, 3, -1, -1, 4, 5, -1, -1, 6, 7, -1, -1, -1, -1);
    return _mm256_castsi256_ps(
        _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(packed), _mm256_broadcastsi128_si256(upper_halves)));
  }

  __m256 origin_, inverse_;
  size_t entry_planes_[3]{};  ///< For each axis, the byte offset in a node of the planes that the ray enters by.

  // These members have their axes permuted so that the main one comes last.
  uint32_t rows_[3]{};
  __m128 origins_[3]{};
  __m128 permuted_inverse_{};
  __m128 shear_x_, shear_y_;
};

}  // namespace twinray::kernel::avx2
// NOLINTEND(portability-simd-intrinsics)
