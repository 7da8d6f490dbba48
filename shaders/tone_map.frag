// Tone maps radiance for the screen, as ToneMap in src/base/image/color/tone_map.h does for files. The viewer prepends a constant `curve_NAME` for each ToneCurve.

uniform sampler2D source;
uniform float gain;
uniform vec3 balance_red, balance_green, balance_blue;  // The rows of the white balance matrix.
uniform int curve;
uniform float inverse_gamma;

out vec4 color;

vec3 filmic_curve(vec3 linear) {
  vec3 x = 0.6 * min(linear, 16.0);
  return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// GLSL leaves pow() undefined at 0.
vec3 power(vec3 base, float exponent) {
  return mix(vec3(0.0), pow(base, vec3(exponent)), greaterThan(base, vec3(0.0)));
}

// The matrices are written row by row, and so multiply from the right.
vec3 agx_curve(vec3 linear) {
  const mat3 rec709_to_inset = mat3(0.544815, 0.373787, 0.081398,
                                    0.140417, 0.754138, 0.105445,
                                    0.088810, 0.178872, 0.732318);
  const mat3 inset_to_rec2020 = mat3(1.127101, -0.110607, -0.016494,
                                     -0.141330, 1.157824, -0.016494,
                                     -0.141330, -0.110607, 1.251936);
  const mat3 rec2020_to_rec709 = mat3(1.660491, -0.587641, -0.072850,
                                      -0.124550, 1.132900, -0.008349,
                                      -0.018151, -0.100579, 1.118730);
  const float darkest_stop = -12.47393;

  vec3 x = clamp((log2(max(linear * rec709_to_inset, 1e-10)) - darkest_stop) / 16.5, 0.0, 1.0);
  vec3 contrast = x * (x * (x * (x * (x * (x * 15.5 - 40.14) + 31.96) - 6.868) + 0.4298) + 0.1191) - 0.00232;
  return power(contrast * inset_to_rec2020, 2.2) * rec2020_to_rec709;
}

vec3 pbr_neutral_curve(vec3 linear) {
  const float fresnel = 0.04;
  const float knee = 0.8 - fresnel;
  const float desaturation = 0.15;

  float least = min(linear.r, min(linear.g, linear.b));
  vec3 lowered = linear - (least < 2.0 * fresnel ? least - least * least / (4.0 * fresnel) : fresnel);
  float peak = max(lowered.r, max(lowered.g, lowered.b));
  if (peak <= knee) return lowered;

  float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  float saturation = 1.0 / (desaturation * (peak - new_peak) + 1.0);
  return new_peak * mix(vec3(1.0), lowered / peak, saturation);
}

vec3 compress(vec3 linear) {
  if (curve == curve_filmic) return filmic_curve(linear);
  if (curve == curve_agx) return agx_curve(linear);
  if (curve == curve_pbr_neutral) return pbr_neutral_curve(linear);
  return linear;
}

vec3 encode(vec3 linear) {
  if (curve == curve_gamma) return power(linear, inverse_gamma);
  return mix(1.055 * power(linear, 1.0 / 2.4) - 0.055, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

void main() {
  const float brightest = 1e18;
  vec3 radiance = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
  vec3 exposed = clamp(mix(radiance, vec3(0.0), isnan(radiance)) * gain, 0.0, brightest);
  exposed = max(exposed * mat3(balance_red, balance_green, balance_blue), 0.0);
  vec3 encoded = encode(clamp(compress(exposed), 0.0, 1.0));
  color = vec4(roundEven(255.0 * encoded) / 255.0, 1.0);  // OpenGL does not specify how it rounds.
}
