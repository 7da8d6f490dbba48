// Draws a heat map of the errors between two images: black where they agree, and a logarithmic ramp elsewhere.

uniform sampler2D source;
uniform vec3 ramp[5];
uniform float decades;  // The ramp ends at an error of 1, and begins this many powers of ten below.

out vec4 color;

void main() {
  vec3 errors = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
  float error = min(max(errors.r, max(errors.g, errors.b)), 1.0);
  if (error == 0.0) {
    color = vec4(0.0, 0.0, 0.0, 1.0);
    return;
  }
  float along = 4.0 * max(1.0 + log(error) / log(10.0) / decades, 0.0);
  int stop = min(int(along), 3);
  color = vec4(mix(ramp[stop], ramp[stop + 1], along - float(stop)), 1.0);
}
