#include "base/image/color/blackbody.h"

#include "base/image/color/primaries.h"
#include "base/math/colorimetry.h"

namespace twinray {
namespace {

glm::dvec2 locus_uv(double kelvins) {
  const DVec3 xyz = blackbody_xyz(kelvins);
  return glm::dvec2(4 * xyz.x, 6 * xyz.y) / (xyz.x + 15 * xyz.y + 3 * xyz.z);
}

}  // namespace

DVec3 blackbody_xyz(double kelvins) {
  DVec3 xyz(0);
  for (int nanometres = 360; nanometres <= 830; nanometres += 5)
    xyz += DVec3(xyz_of(static_cast<float>(nanometres))) * blackbody_radiance(nanometres, kelvins);
  return xyz / xyz.y;
}

Rgb blackbody_color(double kelvins) {
  const Rgb color = max(rgb_of_xyz(blackbody_xyz(kelvins)), Rgb(0));
  return color / luminance(color);
}

Matrix3 white_balance_matrix(double kelvins, double tint) {
  const glm::dvec2 warmer = glm::normalize(locus_uv(kelvins * 0.99) - locus_uv(kelvins * 1.01));
  const glm::dvec2 uv = locus_uv(kelvins) + glm::dvec2(-warmer.y, warmer.x) * (tint / 3000);
  return rows_of(Primaries().adaptation_from(glm::dvec2(3 * uv.x, 2 * uv.y) / (2 * uv.x - 8 * uv.y + 4)));
}

}  // namespace twinray
