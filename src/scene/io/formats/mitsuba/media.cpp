#include "scene/io/formats/mitsuba/media.h"

#include <fmt/format.h>

#include "scene/io/formats/mitsuba/textures.h"
#include "scene/io/formats/mitsuba/transform.h"

namespace twinray::io::mitsuba {

namespace {

/// A parameter of a medium: a constant, times a grid if there is one.
struct Volume {
  Rgb value;
  Grid grid;
};

Volume read_volume(const Element& medium, std::string_view name, Rgb fallback) {
  const auto volume = medium.property(name);
  if (!volume || volume->tag() != "volume") return {read_constant_color(medium, name, fallback)};
  if (volume->type() == "constvolume") {
    volume->accept({"to_world"});
    const Rgb value = read_constant_color(*volume, "value", Rgb(1));
    if (name != "sigma_t" || medium.type() != "heterogeneous") return {value};
    // Such a medium ends at the bounds of its extinction, which are the cube from 0 to 1.
    const std::array one{1.0f};
    const VoxelGrid cube = VoxelGrid::dense(UVec3(1), 1, {Vec3(0), Vec3(1)}, std::as_bytes(std::span(one)), {});
    return {value, {std::make_shared<const VoxelGrid>(cube), read_to_world(*volume).to_matrix()}};
  }
  if (volume->type() != "gridvolume") {
    volume->ignore();
    return {fallback};
  }
  const Element filename = volume->required_property("filename");
  Grid grid{medium.importer().voxels(filename.file_path("value"))};
  Affine to_world = read_to_world(*volume);
  if (!volume->boolean_or("use_grid_bbox", volume->is_legacy())) {  // It fills the cube from 0 to 1.
    const Bounds& box = grid.voxels->bounds();
    to_world = to_world * Affine::scaling(1.0 / DVec3(box.size())) * Affine{.translation = -box.lower};
  }
  grid.matrix = to_world.to_matrix();
  // The names are in the order of our enumeration.
  grid.filter = static_cast<TexelFilter>(volume->choice_or("filter_type", "trilinear", {"trilinear", "nearest"}));
  volume->accept({"raw", "accel", "max_value"});
  if (volume->string_or("wrap_mode", "clamp") != "clamp") volume->warn("a grid is not repeated or mirrored");
  return {Rgb(1), grid};
}

}  // namespace

std::optional<Medium> read_medium(const Element& medium) {
  if (medium.type() != "homogeneous" && medium.type() != "heterogeneous") {
    medium.ignore();
    return std::nullopt;
  }
  const auto scale = static_cast<float>(medium.number_or("scale", 1));
  const auto [extinction, grid] = read_volume(medium, medium.property("density") ? "density" : "sigma_t", Rgb(1));
  const auto [albedo, albedo_grid] = read_volume(medium, "albedo", Rgb(0.75f));
  const Rgb scattering = read_constant_color(medium, "sigma_s", extinction * min(albedo, Rgb(1)));
  const Rgb absorption = read_constant_color(medium, "sigma_a", max(extinction - scattering, Rgb(0)));
  medium.accept({"sample_emitters", "has_spectral_extinction", "strategy", "method"});

  Medium result{
      .absorption = absorption * scale, .scattering = scattering * scale, .grid = grid, .albedo_grid = albedo_grid};
  if (const auto phase = medium.child("phase"); phase && phase->type() == "hg") {
    result.anisotropy = static_cast<float>(phase->number_or("g", 0.8));
    phase->checked(Medium{.anisotropy = result.anisotropy});
  } else if (phase && phase->type() != "isotropic") {
    phase->warn(fmt::format("{} is drawn as isotropic", phase->describe()));
    phase->skip_contents();
  }
  return medium.checked(result);
}

}  // namespace twinray::io::mitsuba
