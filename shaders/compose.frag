// Scales two developed images to the picture's size in the window, one on each side of a split, and draws the
// selection's outline over them. An image may fill only a corner of its texture.

uniform sampler2D left;
uniform sampler2D right;
uniform vec2 left_size;
uniform vec2 right_size;
uniform vec2 picture_size;
uniform float split;           // In pixels from the left.
uniform bool keeps_brightest;  // A single differing pixel must not be averaged away.

uniform sampler2D mask;
uniform float outline_radius;  // In pixels; 0 if nothing is selected.
uniform vec3 outline_color;

out vec4 color;

// The mean of the texels that this pixel covers, by area. It is sharp when magnified and does not alias when shrunk.
vec3 resample(sampler2D image, vec2 size) {
  vec2 low = floor(gl_FragCoord.xy) * size / picture_size;
  vec2 high = min(low + size / picture_size, size);
  if (size.x <= picture_size.x && size.y <= picture_size.y && !keeps_brightest) {
    // It covers two texels each way at most, and one filtered fetch can weigh those.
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

// How much the mask changes around this pixel. Beyond the picture the mask is 0.
float outline() {
  float least = 1.0;
  float most = 0.0;
  for (int corner = 0; corner < 4; ++corner) {
    vec2 offset = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
    float covered = textureLod(mask, (gl_FragCoord.xy + offset * outline_radius) / picture_size, 0.0).r;
    least = min(least, covered);
    most = max(most, covered);
  }
  return max(most, textureLod(mask, gl_FragCoord.xy / picture_size, 0.0).r) - least;
}

void main() {
  vec3 picture = gl_FragCoord.x < split ? resample(left, left_size) : resample(right, right_size);
  color = vec4(outline_radius > 0.0 ? mix(picture, outline_color, outline()) : picture, 1.0);
}
