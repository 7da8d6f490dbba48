#include "scene/io/formats/pbrt/media.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "scene/io/formats/pbrt/colors.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::pbrt {
namespace {

/// The values of a medium's voxels, with X varying fastest.
class GridReader {
 public:
  explicit GridReader(const Statement& medium) : medium_(medium), voxels_(side("nx"), side("ny"), side("nz")) {}

  /// Returns a parameter's numbers, or none if it is absent.
  std::vector<float> values(std::string_view name, uint32_t channels) const {
    const Parameter* given = medium_.find(name);
    if (given == nullptr) return {};
    if (given->count() != count() * channels)
      given->fail(fmt::format("must have {} numbers, for {}x{}x{} voxels", count() * channels, voxels_.x, voxels_.y,
                              voxels_.z));
    const std::vector<double> numbers = given->numbers();
    return {numbers.begin(), numbers.end()};
  }

  /// pbrt interpolates towards 0 beyond the outer voxels, so this adds a layer of zeros.
  Grid grid(std::span<const float> values, uint32_t channels) const {
    if (values.empty()) return {};
    const UVec3 padded = voxels_ + 2U;
    std::vector<float> all(size_t{padded.x} * padded.y * padded.z * channels);
    const size_t row = size_t{voxels_.x} * channels;
    for (size_t index = 0; index < size_t{voxels_.y} * voxels_.z; ++index)
      std::ranges::copy(values.subspan(index * row, row),
                        &all[(((index / voxels_.y + 1) * padded.y + index % voxels_.y + 1) * padded.x + 1) * channels]);
    const Vec3 first = medium_.point_or("p0", DVec3(0));
    const Vec3 second = medium_.point_or("p1", DVec3(1));
    const Vec3 voxel = abs(second - first) / Vec3(voxels_);
    return medium_.location.with_error_context([&] {
      return Grid{std::make_shared<const VoxelGrid>(
          VoxelGrid::dense(padded, channels, {min(first, second) - voxel, max(first, second) + voxel},
                           std::as_bytes(std::span(all)), {}))};
    });
  }

  Grid grid(std::string_view name, uint32_t channels) const { return grid(values(name, channels), channels); }

 private:
  uint32_t side(std::string_view name) const { return medium_.integer_or(name, 1, {1, limits::grid_side - 2}); }
  uint64_t count() const { return uint64_t{voxels_.x} * voxels_.y * voxels_.z; }

  const Statement& medium_;
  UVec3 voxels_;
};

/// Reads "rgbgrid", whose two grids of coefficients become one of extinction and one of albedo.
Medium read_rgb_grid(const Statement& statement) {
  const GridReader reader(statement);
  std::vector<float> extinction = reader.values("sigma_a", 3);
  std::vector<float> albedo = reader.values("sigma_s", 3);
  if (extinction.empty() && albedo.empty()) statement.location.fail("an rgbgrid needs \"sigma_a\" or \"sigma_s\"");
  for (std::vector<float>* each : {&extinction, &albedo}) each->resize(max(extinction.size(), albedo.size()), 1);
  for (size_t index = 0; index < albedo.size(); ++index) {
    extinction[index] += albedo[index];
    albedo[index] = extinction[index] > 0 ? albedo[index] / extinction[index] : 1;
  }
  return {.scattering = Rgb(statement.number_or("scale", 1)),
          .grid = reader.grid(extinction, 3),
          .albedo_grid = reader.grid(albedo, 3)};
}

std::optional<Medium> read_medium(const Statement& statement, const Document& document) {
  const std::string type = statement.string_or("type", "");
  if (type == "rgbgrid") return read_rgb_grid(statement);
  if (type != "homogeneous" && type != "uniformgrid" && type != "nanovdb") {
    document.warn(statement.location, fmt::format("media of type {} are ignored", quote(type)));
    statement.accept_all();
    return std::nullopt;
  }
  const float scale = statement.number_or("scale", 1);
  Medium medium{read_color(statement, "sigma_a", Rgb(1), document) * scale,
                read_color(statement, "sigma_s", Rgb(1), document) * scale};
  if (type == "uniformgrid") {
    statement.require("density");
    medium.grid = GridReader(statement).grid("density", 1);
  }
  if (type == "nanovdb")
    medium.grid = {document.importer().voxels(document.path_of(statement.require("filename")), "density")};
  if (type != "nanovdb" && statement.find("Le") != nullptr)  // pbrt's is the radiance of an opaque mass.
    medium.emission = medium.absorption * read_emission(statement, "Le", document) *
                      (type == "homogeneous" ? statement.number_or("Lescale", 1) : 1);
  return medium;
}

}  // namespace

std::optional<Medium> Media::named(const std::string& name, const SourceLocation& location) {
  if (name.empty()) return std::nullopt;
  auto& [statement, to_world, is_read, medium] = media_.find(name, location);
  if (is_read) return medium;
  medium = read_medium(statement, document_);
  if (medium) {
    medium->anisotropy = statement.number_or("g", 0);
    medium->move_grids(to_world);
    statement.checked(*medium);
  }
  document_.warn_of_unread_parameters(statement);
  is_read = true;
  return medium;
}

}  // namespace twinray::io::pbrt
