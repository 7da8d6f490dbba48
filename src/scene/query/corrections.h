#pragma once

#include <set>
#include <string>
#include <string_view>

namespace twinray {

class Scene;

/// A fix that makes some scenes' images differ from those of an earlier release, beyond their noise. A checkpoint lists
/// the corrections that applied to its scene, so that samples from before a correction are never averaged with later
/// ones.
struct Correction {
  std::string_view name;    ///< Stored in checkpoints, so it never changes.
  std::string_view change;  ///< Describes the correction in messages.

  bool operator<(const Correction& other) const { return name < other.name; }
};

using Corrections = std::set<Correction>;

namespace correction {

inline constexpr Correction backdrop{"backdrop", "a dome around the model no longer shuts the light out"};
inline constexpr Correction bump_scale{"bump-scale", "bump maps scale with their model"};
inline constexpr Correction camera_size{"camera-size", "each of a file's cameras has its own size of image"};
inline constexpr Correction clips{"clips", "animations of the same node no longer play together"};
inline constexpr Correction coat_normals{"coat-normals", "a clear coat's normal map has its scale"};
inline constexpr Correction coated_emission{"coated-emission", "a clear coat dims the emission under it"};
inline constexpr Correction deep_media{"deep-media", "media are right where more than eight solids overlap"};
inline constexpr Correction deformation_blur{"deformation-blur", "skins and morph targets have motion blur"};
inline constexpr Correction doubled_faces{"doubled-faces", "faces that are written for both sides are one surface"};
inline constexpr Correction far_model{"far-model", "a model far from the origin keeps its precision"};
inline constexpr Correction far_plane{"far-plane", "a camera sees nothing beyond its far plane"};
inline constexpr Correction glass{"glass", "light is found through glass"};
inline constexpr Correction glass_alpha{"glass-alpha", "a transparent background is transparent behind clear glass"};
inline constexpr Correction hidden_emitters{"hidden-emitters", "emitters that the file hides are not seen"};
inline constexpr Correction image_formats{"image-formats", "TIFF, GIF and UDIM textures are read"};
inline constexpr Correction image_values{"image-values",
                                         "an image's window, primaries, alpha or infinities are followed"};
inline constexpr Correction invisible_emitter{"invisible-emitter",
                                              "an emitter on an invisible surface casts no shadow"};
inline constexpr Correction light_range{"light-range", "a light ends at its range"};
inline constexpr Correction media{"media", "an integrator that ignores media gets none"};
inline constexpr Correction mitsuba_attribute{"mitsuba-attribute", "mesh attributes are read"};
inline constexpr Correction named_conductor{"named-conductor", "named conductors have their own colours"};
inline constexpr Correction mitsuba_checker{"mitsuba-checker",
                                            "a checkerboard of numbers has its squares as in Mitsuba"};
inline constexpr Correction mitsuba_depth{"mitsuba-depth", "a max_depth of 0 shows nothing"};
inline constexpr Correction mitsuba_flat_light{"mitsuba-flat-light",
                                               "a light with a flat spectrum is slightly red, as in Mitsuba"};
inline constexpr Correction mitsuba_masks{"mitsuba-masks", "masks and null BSDFs let light pass as Mitsuba's do"};
inline constexpr Correction mitsuba_relief{"mitsuba-relief", "bump and normal maps lose light as Mitsuba's do"};
inline constexpr Correction mitsuba_sides{"mitsuba-sides", "twosided has its second BSDF on the back"};
inline constexpr Correction mitsuba_spectra{"mitsuba-spectra", "checkpoints now cover a scene's spectrum files"};
inline constexpr Correction mitsuba_thin_glass{"mitsuba-thin-glass", "under volpath, passing thin glass is no bounce"};
inline constexpr Correction mitsuba_uvs{"mitsuba-uvs", "cubes and disks have Mitsuba's UVs"};
inline constexpr Correction obj_materials{"obj-materials", "materials or maps that were missed are found"};
inline constexpr Correction obj_opacity{"obj-opacity", "opacity follows a colour map's alpha, and not a d of 0"};
inline constexpr Correction obj_statements{"obj-statements", "statements in capital letters are read"};
inline constexpr Correction pbrt_clamp{"pbrt-clamp", "maxcomponentvalue limits whole samples"};
inline constexpr Correction pbrt_coat{"pbrt-coat", "the coat of coateddiffuse absorbs"};
inline constexpr Correction pbrt_float_image{"pbrt-float-image", "a float imagemap takes pbrt's channels"};
inline constexpr Correction pbrt_power{"pbrt-power", "an area light's power is that of each triangle"};
inline constexpr Correction rarer_features{"rarer-features",
                                           "grids, curves, hair, dispersion and nested textures are drawn"};
inline constexpr Correction shifted_lens{"shifted-lens", "a camera's view may be off its axis, and its pixels oblong"};
inline constexpr Correction stray_fragments{"stray-fragments", "the automatic camera ignores stray fragments"};
inline constexpr Correction studio{"studio", "a model that its own lights leave dark stands in the studio"};
inline constexpr Correction tangents{"tangents", "a mesh's own tangents serve its second UVs too"};
inline constexpr Correction touching_solids{"touching-solids", "light goes from a solid into one that touches it"};
inline constexpr Correction unlit{"unlit", "unlit materials light nothing"};
inline constexpr Correction vertex_colors{"vertex-colors", "the colours of vertices are read in their right range"};

}  // namespace correction

/// Returns the corrections that can be detected from the scene graph. A loader reports those that depend on the files,
/// and the code that places the camera reports `stray_fragments`, `far_plane` and `camera_size`.
Corrections corrections_in(const Scene& scene);

/// Returns the names of the cameras whose far plane clips the shapes or the medium. The empty name stands for
/// `scene.camera`.
std::set<std::string> clipping_cameras(const Scene& scene);

}  // namespace twinray
