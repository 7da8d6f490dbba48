#include "scene/query/twin_faces.h"

#include <tbb/parallel_for.h>

#include <array>
#include <bit>

#include "base/math/affine.h"

namespace twinray {
namespace {

uint64_t mix_64_bits(uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
  return (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9;
}

/// Finds twins among flat quads whose two sides were cut along different diagonals. In the sum of two triangles'
/// signatures their common edge cancels, which leaves the quad's signature.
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

}  // namespace

uint64_t hash_of_corner(Vec3 point) {
  point += 0.0f;  // Adding zero turns -0 into 0.
  const auto bits = [&](int axis) -> uint64_t { return std::bit_cast<uint32_t>(point[axis]); };
  return mix_64_bits(mix_64_bits(bits(0) << 32 | bits(1)) + bits(2));
}

uint64_t hash_of_edge(uint64_t from, uint64_t to) { return mix_64_bits(from + 3 * to) - mix_64_bits(to + 3 * from); }

std::vector<uint32_t> find_twins(std::span<const uint64_t> signatures) {
  std::vector<uint32_t> slots(std::bit_ceil(2 * signatures.size() + 2), no_twin);
  const auto slot_of = [&](uint64_t signature) -> uint32_t& {
    size_t slot = mix_64_bits(signature) >> 20;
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

TwinFaces::TwinFaces(std::span<const Mesh* const> meshes) {
  for (const Mesh* mesh : meshes) starts.push_back(starts.back() + mesh->triangle_count());
  signatures.resize(starts.back());
  for (size_t index = 0; index < meshes.size(); ++index) {
    tbb::parallel_for(0U, meshes[index]->triangle_count(), [&](uint32_t face) {
      const auto [a, b, c] = meshes[index]->triangle(face);
      signatures[starts[index] + face] = signature_of(std::array{a, b, c});
    });
  }
  twins = find_twins(signatures);
  pair_up_quads(signatures, twins, [&](size_t face) {
    return meshes[mesh_of(face)]->triangle(static_cast<uint32_t>(face - starts[mesh_of(face)]));
  });
}

}  // namespace twinray
