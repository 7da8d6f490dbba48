#include "scene/io/formats/pbrt/equal_area.h"

#include <tbb/parallel_for.h>

namespace twinray::io::pbrt {
namespace {

/// Returns a direction's coordinates on the square, from 0 to 1. The centre is +Z, the corners -Z, the right edge +X
/// and the bottom edge +Y.
Vec2 equal_area_uv(Vec3 direction) {
  const float radius = sqrt(max(1 - abs(direction.z), 0.0f));
  const float towards_y = portable::atan2(abs(direction.y), abs(direction.x)) * 2 * inv_pi;
  Vec2 point = Vec2(1 - towards_y, towards_y) * radius;
  if (direction.z < 0) point = 1.0f - Vec2(point.y, point.x);
  return Vec2(direction.x < 0 ? -point.x : point.x, direction.y < 0 ? -point.y : point.y) / 2.0f + 0.5f;
}

}  // namespace

Image to_equirectangular(const Image& square, const glm::dmat3& light_from_world) {
  constexpr uint32_t per_side = 3;  // Each texel is supersampled, so that a small sun keeps its power.
  const uint32_t side = square.width();
  Image image(2 * side, side);
  const auto radiance_at = [&](Vec2 uv) {
    const auto [sine, cosine] = portable::sin_cos_turns(uv.y / 2);
    const auto around = portable::sin_cos_turns(uv.x);
    const DVec3 direction(-sine * around.sine, cosine, sine * around.cosine);
    const Vec2 point = equal_area_uv(glm::normalize(light_from_world * direction)) * static_cast<float>(side);
    return square.at(min(static_cast<uint32_t>(point.x), side - 1), min(static_cast<uint32_t>(point.y), side - 1));
  };
  tbb::parallel_for(0U, side, [&](uint32_t y) {
    for (uint32_t x = 0; x < image.width(); ++x) {
      for (uint32_t sample = 0; sample < per_side * per_side; ++sample) {
        const uint32_t row = sample / per_side;
        const Vec2 within = (Vec2(sample % per_side, row) + 0.5f) / float{per_side};
        image.at(x, y) += radiance_at((Vec2(x, y) + within) / Vec2(image.width(), side)) / float{per_side * per_side};
      }
    }
  });
  return image;
}

}  // namespace twinray::io::pbrt
