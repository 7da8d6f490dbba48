// Turns radiance into the values that a screen takes, as ToneMap in src/base/image/tone_map.h does for files.
// The program defines a constant `curve_NAME` for each ToneCurve.

uniform sampler2D source;
uniform float gain;
uniform int curve;
uniform float inverse_gamma;

out vec4 color;

float linear_to_srgb(float linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1.0 / 2.4) - 0.055;
}

float filmic_curve(float linear) {
  float x = 0.6 * min(linear, 16.0);
  return min(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1.0);
}

float develop(float radiance) {
  float exposed = radiance * gain;
  if (isnan(exposed) || exposed <= 0.0) return 0.0;
  float linear = curve == curve_filmic ? filmic_curve(exposed) : min(exposed, 1.0);
  return curve == curve_gamma ? pow(linear, inverse_gamma) : linear_to_srgb(linear);
}

void main() {
  vec3 radiance = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
  vec3 developed = vec3(develop(radiance.r), develop(radiance.g), develop(radiance.b));
  color = vec4(roundEven(255.0 * developed) / 255.0, 1.0);  // OpenGL leaves its own rounding open.
}
