#include "app/viewer/ui/common/text_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace twinray::viewer {

std::string display_name(std::string_view identifier) {
  using Spelling = std::pair<std::string_view, std::string_view>;
  static constexpr auto spellings = std::to_array<Spelling>({{"acescg", "ACEScg"},
                                                             {"agx", "AgX"},
                                                             {"angle", "Full angle"},
                                                             {"aperture", "Lens radius (m)"},
                                                             {"bump", "Bump height (m)"},
                                                             {"bspline", "B-spline"},
                                                             {"clearcoat", "Clear coat"},
                                                             {"clearcoat_gloss", "Coat gloss"},
                                                             {"diffuse_transmission", "Translucency"},
                                                             {"diffuse_transmission_color", "Back color"},
                                                             {"disney", "Disney (Mitsuba)"},
                                                             {"displacement_midlevel", "Midlevel"},
                                                             {"subsurface_radius", "Free path (m)"},
                                                             {"crypto_material", "Cryptomatte materials"},
                                                             {"crypto_object", "Cryptomatte objects"},
                                                             {"class_id", "Class ID"},
                                                             {"instance_id", "Instance ID"},
                                                             {"material_id", "Material ID"},
                                                             {"object_id", "Object ID"},
                                                             {"ids", "IDs"},
                                                             {"nans", "NaNs"},
                                                             {"uncapped_bspline", "Uncapped B-spline"},
                                                             {"uv", "UV"},
                                                             {"wrap_v", "Wrap along V"},
                                                             {"normal_map_follows_v", "Green follows V"},
                                                             {"eta", "IOR, real part"},
                                                             {"k", "IOR, imaginary"},
                                                             {"power", "Power (W)"},
                                                             {"irradiance", "Strength (W/m²)"},
                                                             {"intensity", "Intensity (W/sr)"},
                                                             {"radius", "Radius (m)"},
                                                             {"range", "Range (m)"},
                                                             {"near_plane", "Near plane (m)"},
                                                             {"far_plane", "Far plane (m)"},
                                                             {"focus_distance", "Focus distance (m)"},
                                                             {"translate", "Position (m)"},
                                                             {"rotate", "Rotation"},
                                                             {"shutter", "Shutter (frames)"},
                                                             {"clearcoat_normal_map", "Coat normal map"},
                                                             {"clearcoat_normal_strength", "Coat normal strength"},
                                                             {"clearcoat_roughness", "Coat roughness"},
                                                             {"dwaa", "DWAA"},
                                                             {"dwab", "DWAB"},
                                                             {"f_stop", "F-stop"},
                                                             {"film_ior", "Film IOR"},
                                                             {"film_thickness", "Thickness (nm)"},
                                                             {"film_thickness_min", "Least thickness (nm)"},
                                                             {"focal_length", "Focal length (mm)"},
                                                             {"fov", "Field of view"},
                                                             {"fov_axis", "Across"},
                                                             {"fps", "Frames a second"},
                                                             {"ggx", "GGX"},
                                                             {"half", "Half floats"},
                                                             {"ies", "IES profile"},
                                                             {"ies_units", "IES units"},
                                                             {"ior", "IOR"},
                                                             {"ocio_display", "OCIO display"},
                                                             {"ocio_look", "OCIO look"},
                                                             {"ocio_view", "OCIO view"},
                                                             {"pbr_neutral", "PBR Neutral"},
                                                             {"piz", "PIZ"},
                                                             {"rec2020", "Rec. 2020"},
                                                             {"rec709", "Rec. 709"},
                                                             {"rle", "RLE"},
                                                             {"sensor_size", "Sensor (mm)"},
                                                             {"spp", "Samples"},
                                                             {"srgb", "sRGB"},
                                                             {"temperature", "Temperature (K)"},
                                                             {"uv_set", "UV set"},
                                                             {"uvs", "UVs"},
                                                             {"white_balance", "White balance (K)"},
                                                             {"zip", "ZIP"},
                                                             {"zips", "ZIPS"}});
  const auto* known = std::ranges::find(spellings, identifier, &Spelling::first);
  if (known != spellings.end()) return std::string(known->second);

  std::string name(identifier);
  std::ranges::replace(name, '_', ' ');
  if (!name.empty()) name[0] = static_cast<char>(std::toupper(name[0]));
  return name;
}

std::string format_bytes(uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 999.5 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return fmt::format("{:.3g} {}", amount, units[unit]);
}

std::string format_milliseconds(double seconds) {
  return fmt::format("{:.{}f} ms", 1000 * seconds, seconds < 0.1 ? 1 : 0);
}

std::string format_thousands(uint64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", format_thousands(count / 1000), count % 1000);
}

}  // namespace twinray::viewer
