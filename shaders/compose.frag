// Scales two tone-mapped images to their size in the window, one on each side of a split, and draws the selection's outline over them. An image may fill only a corner of its texture.

uniform sampler2D left;
uniform sampler2D right;
uniform vec2 left_size;
uniform vec2 right_size;
uniform vec2 output_size;
uniform float split;           // The split's position, in pixels from the left.
uniform bool keeps_brightest;  // Set for heat maps, where one differing pixel must not be averaged away.

uniform sampler2D mask;
uniform float outline_radius;  // In pixels; 0 if nothing is selected.
uniform vec3 outline_color;

out vec4 color;

// A box filter: the mean of the texels that this pixel covers, weighted by area. It is sharp when magnifying and does not alias when shrinking.
vec3 resample(sampler2D image, vec2 size) {
  vec2 low = floor(gl_FragCoord.xy) * size / output_size;
  vec2 high = min(low + size / output_size, size);
  if (size.x <= output_size.x && size.y <= output_size.y && !keeps_brightest) {
    // The pixel covers at most 2x2 texels, so one bilinear fetch can weight them.
    vec2 first = floor(low);
    vec2 share_of_next = max(high - first - 1.0, 0.0) / (high - low);
    return textureLod(image, (first + 0.5 + share_of_next) / vec2(textureSize(image, 0)), 0.0).rgb;
  }

  vec4 total = vec4(0.0);
  vec3 brightest = vec3(0.0);
  for (float y = floor(low.y); y < high.y; ++y) {
    for (float x = floor(low.x); x < high.x; ++x) {
      vec2 overlap = min(high, vec2(x, y) + 1.0) - max(low, vec2(x, y));
      vec3 texel = texelFetch(image, ivec2(x, y), 0).rgb;
      total += overlap.x * overlap.y * vec4(texel, 1.0);
      if (dot(texel - brightest, vec3(1.0)) > 0.0 && min(overlap.x, overlap.y) > 0.001) brightest = texel;
    }
  }
  return keeps_brightest ? brightest : total.rgb / total.a;
}

// Returns how much the mask changes around this pixel. Outside the image the mask is 0.
float outline() {
  float least = 1.0;
  float most = 0.0;
  for (int corner = 0; corner < 4; ++corner) {
    vec2 offset = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
    float covered = textureLod(mask, (gl_FragCoord.xy + offset * outline_radius) / output_size, 0.0).r;
    least = min(least, covered);
    most = max(most, covered);
  }
  return max(most, textureLod(mask, gl_FragCoord.xy / output_size, 0.0).r) - least;
}

void main() {
  vec3 image_color = gl_FragCoord.x < split ? resample(left, left_size) : resample(right, right_size);
  color = vec4(outline_radius > 0.0 ? mix(image_color, outline_color, outline()) : image_color, 1.0);
}
