#pragma once

#include <algorithm>
#include <ranges>
#include <span>
#include <vector>

#include "scene/elements/mesh.h"

// Finding each face's twin: a face at the same corners, with the opposite winding.

namespace twinray {

inline constexpr uint32_t no_twin = ~0U;

uint64_t hash_of_corner(Vec3 point);

/// Returns a hash of an edge between two hash_of_corner(), which is negated if they are swapped.
uint64_t hash_of_edge(uint64_t from, uint64_t to);

/// Returns the signature of the face with these corners, which is the sum of the hashes of its edges. It does not
/// depend on which corner is first, and reversing the winding negates it.
uint64_t signature_of(const std::ranges::random_access_range auto& corners) {
  uint64_t signature = 0;
  uint64_t from = hash_of_corner(corners.back());
  for (const Vec3 corner : corners) {
    const uint64_t to = hash_of_corner(corner);
    signature += hash_of_edge(from, to);
    from = to;
  }
  return signature;
}

/// Returns, for each face, the index of its twin: a face whose signature is the negative of its own. A signature of 0
/// has no twin.
std::vector<uint32_t> find_twins(std::span<const uint64_t> signatures);

/// The twins among the triangles of meshes that are in one space. The triangles are numbered through all the meshes.
struct TwinFaces {
  std::vector<uint32_t> starts{0};  ///< The number of each mesh's first triangle, and then the total.
  std::vector<uint64_t> signatures;
  std::vector<uint32_t> twins;

  explicit TwinFaces(std::span<const Mesh* const> meshes);

  /// The index of the mesh that a triangle is in.
  size_t mesh_of(size_t face) const { return std::ranges::upper_bound(starts, face) - starts.begin() - 1; }
};

}  // namespace twinray
