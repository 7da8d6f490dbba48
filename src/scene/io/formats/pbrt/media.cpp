#include "scene/io/formats/pbrt/media.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include <tbb/parallel_for.h>
#include "base/math/colorimetry.h"
#include "scene/io/common/spectra.h"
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

/// The radiance of pbrt's black bodies, whose spectra have a peak of 1, for a medium's "temperature".
class BlackbodyTable {
 public:
  explicit BlackbodyTable(const Statement& medium)
      : offset_(medium.number_or("temperatureoffset", medium.number_or("temperaturecutoff", 0))),
        scale_(medium.number_or("temperaturescale", 1)) {
    constexpr float integral_of_y = 106.856895f;  // pbrt's film does not divide by it.
    constexpr double wien_nanometre_kelvins = 2.8977721e6;
    for (uint32_t index = 0; index <= steps; ++index) {
      const double kelvins = coldest * steps / max<double>(index, 1);
      const double peak = blackbody_radiance(wien_nanometre_kelvins / kelvins, kelvins);
      colors_[index] = Spectrum::of_blackbody(kelvins).as_light() * static_cast<float>(integral_of_y / peak);
    }
  }

  Rgb operator()(float temperature) const {
    const float kelvins = (temperature - offset_) * scale_;
    if (!(kelvins > coldest)) return Rgb(0);
    const float position = coldest * steps / kelvins;
    const auto index = min(static_cast<uint32_t>(position), steps - 1);
    return interpolate(colors_[index], colors_[index + 1], position - static_cast<float>(index));
  }

 private:
  static constexpr float coldest = 500;
  static constexpr uint32_t steps = 512;  ///< The table is even in 1 / T.

  float offset_, scale_;
  std::array<Rgb, steps + 1> colors_{};
};

/// Reads the emission of a "uniformgrid" that has grids of "temperature" or "Lescale".
void read_uniform_emission(const Statement& statement, Medium& medium) {
  const GridReader reader(statement);
  const std::vector<float> density = reader.values("density", 1);
  const std::vector<float> temperatures = reader.values("temperature", 1);
  const std::vector<float> scales = reader.values("Lescale", 1);
  if (temperatures.empty() && (scales.empty() || is_zero(medium.emission))) return;

  const BlackbodyTable blackbody(statement);
  std::vector<float> values;
  for (size_t index = 0; index < density.size(); ++index) {
    const Rgb value = (temperatures.empty() ? Rgb(1) : blackbody(temperatures[index])) *
                      (density[index] * (scales.empty() ? 1 : scales[index]));
    values.insert(values.end(), {value.x, value.y, value.z});
  }
  if (!temperatures.empty()) medium.emission = medium.absorption;
  medium.emission_grid = reader.grid(values, 3);
}

/// Returns the product of a NanoVDB file's density and the black-body radiance of its temperature, on the voxels of the
/// latter.
Grid emission_grid_of(const VoxelGrid& density, const VoxelGrid& temperatures, const BlackbodyTable& blackbody) {
  const UVec3 voxels = temperatures.shape().voxels;
  if (uint64_t{voxels.x} * voxels.y * voxels.z > 1U << 28)
    throw InputError("the temperatures are over the limit of 2^28 voxels");
  const Affine density_from_voxel = density.shape().local_from_index.inverse() * temperatures.shape().local_from_index;
  std::vector<Rgb> values(size_t{voxels.x} * voxels.y * voxels.z, Rgb(0));
  tbb::parallel_for(size_t{0}, values.size(), [&](size_t index) {
    const UVec3 voxel(index % voxels.x, index / voxels.x % voxels.y, index / voxels.x / voxels.y);
    const Vec3 place = density_from_voxel.point(Vec3(voxel)) + 0.5f;
    if (min_component(place) >= 0 && min_component(Vec3(density.shape().voxels) - place) > 0)
      values[index] = blackbody(temperatures.value_at(voxel, 0)) * density.value_at(UVec3(place), 0);
  });
  const Bounds box{Vec3(-0.5f), Vec3(voxels) - 0.5f};
  return {std::make_shared<const VoxelGrid>(VoxelGrid::dense(voxels, 3, box, std::as_bytes(std::span(values)), {})),
          temperatures.shape().local_from_index.to_matrix()};
}

void read_nanovdb(const Statement& statement, const Document& document, Medium& medium) {
  const std::filesystem::path path = document.path_of(statement.require("filename"));
  medium.grid = {document.importer().voxels(path, "density")};
  const BlackbodyTable blackbody(statement);
  const float scale = statement.number_or("Lescale", 1);
  SharedVoxels temperatures;
  try {
    temperatures = document.importer().voxels(path, "temperature");
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find("there is no grid") == std::string_view::npos) throw;
    return;
  }
  medium.emission = medium.absorption * scale;
  medium.emission_grid = statement.location.with_error_context(
      [&] { return emission_grid_of(*medium.grid.voxels, *temperatures, blackbody); });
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
  if (type == "nanovdb") read_nanovdb(statement, document, medium);
  if (type != "nanovdb" && statement.find("Le") != nullptr)  // pbrt's is the radiance of an opaque mass.
    medium.emission = medium.absorption * read_emission(statement, "Le", document) *
                      (type == "homogeneous" ? statement.number_or("Lescale", 1) : 1);
  if (type == "uniformgrid") read_uniform_emission(statement, medium);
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
