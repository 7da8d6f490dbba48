// Colours the gaps between two images: black where there is none, and else along a logarithmic ramp.

uniform sampler2D source;
uniform vec3 ramp[5];
uniform float decades;  // The ramp ends at a gap of 1, and begins this many powers of ten below.

out vec4 color;

void main() {
  vec3 gaps = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
  float gap = min(max(gaps.r, max(gaps.g, gaps.b)), 1.0);
  if (gap == 0.0) {
    color = vec4(0.0, 0.0, 0.0, 1.0);
    return;
  }
  float along = 4.0 * max(1.0 + log(gap) / log(10.0) / decades, 0.0);
  int stop = min(int(along), 3);
  color = vec4(mix(ramp[stop], ramp[stop + 1], along - float(stop)), 1.0);
}
