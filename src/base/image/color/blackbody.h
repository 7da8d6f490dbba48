#pragma once

#include "base/math/affine.h"

namespace twinray {

/// The colour of a black body in CIE XYZ, with a luminance of 1.
DVec3 blackbody_xyz(double kelvins);

/// The same in linear Rec. 709. Below about 1900 K it is clipped to the gamut.
Rgb blackbody_color(double kelvins);

/// The matrix on linear Rec. 709 that makes the light of this temperature neutral, by the Bradford transform. `tint`
/// says that the light is greener than a black body, by 1/3000 in CIE 1960 uv for each unit, or if negative more
/// magenta.
Matrix3 white_balance_matrix(double kelvins, double tint);

}  // namespace twinray
