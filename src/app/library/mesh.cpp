#include <fmt/format.h>

#include "app/library/state.h"

namespace twinray::v1 {
namespace {

/// Groups the numbers into vectors, `width` at a time. Any further components are 1.
template <typename Vector, int width = Vector::length()>
std::vector<Vector> vectors_from(std::span<const typename Vector::value_type> numbers, std::string_view name) {
  if (numbers.size() % width != 0)
    throw InputError(
        fmt::format("mesh: \"{}\" has {} numbers, which is no multiple of {}", name, numbers.size(), width));
  std::vector<Vector> vectors(numbers.size() / width, Vector(1));
  for (size_t index = 0; index < numbers.size(); ++index)
    vectors[index / width][static_cast<int>(index % width)] = numbers[index];
  return vectors;
}

template <typename Vector>
std::span<const typename Vector::value_type> numbers_of(const std::vector<Vector>& vectors) {
  return {reinterpret_cast<const Vector::value_type*>(vectors.data()), vectors.size() * Vector::length()};
}

}  // namespace

Mesh::Mesh(const MeshArrays& arrays) {
  check_processor();
  MeshData data{.positions = vectors_from<Vec3>(arrays.positions, "positions"),
                .indices = vectors_from<UVec3>(arrays.indices, "indices"),
                .normals = vectors_from<Vec3>(arrays.normals, "normals"),
                .uvs = vectors_from<Vec2>(arrays.uvs, "uvs"),
                .second_uvs = vectors_from<Vec2>(arrays.second_uvs, "second_uvs"),
                .colors = vectors_from<Vec4, 3>(arrays.colors, "colors")};
  for (const auto& [name, values] : arrays.attributes)
    data.attributes.push_back(
        {name, false, values.size() == data.positions.size() ? 1U : 3U, {values.begin(), values.end()}});
  state_ = with_public_errors([&] { return std::make_shared<State>(std::move(data)); });
}

Mesh Mesh::curves(const CurveArrays& arrays) {
  check_processor();
  constexpr auto bases = names_of(CurveBasis{});
  const auto* const basis = std::ranges::find(bases, arrays.basis);
  if (basis == bases.end()) throw InputError("the basis must be linear, bspline or uncapped_bspline");
  if (arrays.counts.empty()) throw InputError("curves need at least one strand");
  MeshData data{.positions = vectors_from<Vec3>(arrays.points, "points"),
                .uvs = vectors_from<Vec2>(arrays.uvs, "uvs"),
                .colors = vectors_from<Vec4, 3>(arrays.colors, "colors"),
                .strands = {static_cast<CurveBasis>(basis - bases.begin()),
                            {arrays.radii.begin(), arrays.radii.end()},
                            {arrays.counts.begin(), arrays.counts.end()}}};
  return Mesh(with_public_errors([&] { return std::make_shared<const State>(std::move(data)); }));
}

CurveArrays Mesh::curve_arrays() const {
  const MeshData& data = state_->mesh->data();
  return {numbers_of(data.positions), data.strands.radii,
          data.strands.counts,        std::string(names_of(CurveBasis{})[static_cast<size_t>(data.strands.basis)]),
          numbers_of(data.uvs),       numbers_of(state_->colors)};
}

MeshArrays Mesh::arrays() const {
  const MeshData& data = state_->mesh->data();
  MeshArrays arrays{numbers_of(data.positions), numbers_of(data.indices),   numbers_of(data.normals),
                    numbers_of(data.uvs),       numbers_of(state_->colors), numbers_of(data.second_uvs)};
  for (const NamedAttribute& attribute : data.attributes) {
    if (!attribute.is_per_face) arrays.attributes.push_back({attribute.name, attribute.values});
  }
  return arrays;
}

}  // namespace twinray::v1
