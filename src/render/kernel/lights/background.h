#pragma once

#include "render/kernel/lights/light_sampler.h"

// The colour of the background behind a sample.

namespace twinray::kernel {

/// Looks up the photograph, which covers the image, at a point that is given in pixels from the centre of the first.
TWINRAY_HD Rgb photograph_at(const SceneView& scene, const Camera& camera, Vec2 pixels, Vec2 random) {
  const ImageTexture& image = scene.textures[scene.background.texture].image;
  const Vec2 frame(camera.width, camera.height);
  const Vec2 size(image.width, image.height);
  const float texels_per_pixel = min(size.x / frame.x, size.y / frame.y);

  // A larger photograph is averaged over the pixel. One of the image's own size is not blurred.
  const Vec2 jitter = (random - 0.5f) * max(texels_per_pixel - 1, 0.0f);
  const Vec2 from_middle = (pixels + 0.5f - frame / 2.0f) * texels_per_pixel + jitter;
  return max(Rgb(image.at(from_middle / size + 0.5f, scene.texels, scene.srgb_to_linear)), Rgb(0));
}

/// The direction in which the environment's own camera saw the point of the ground or the dome that a ray meets.
TWINRAY_HD Vec3 projected_on_ground(const Background& background, const Ray& ray) {
  const Vec3 origin = ray.origin - background.capture_point;
  const float half_chord = safe_sqrt(square(background.dome_radius) - length_squared(cross(origin, ray.direction)));
  const float to_dome = half_chord - dot(origin, ray.direction);
  const float to_ground = (background.ground_level - ray.origin.y) / ray.direction.y;
  const float distance = ray.direction.y < 0 && to_ground >= 0 ? min(to_ground, to_dome) : to_dome;
  return half_chord > 0 && distance >= 0 ? normalize_or(multiply_add(ray.direction, distance, origin), ray.direction)
                                         : ray.direction;
}

/// `ray` ends at a holdout or a shadow catcher, if it has hit one. It `is_bent` if it has passed a refracting surface.
template <typename TimePolicy>
TWINRAY_HD_SHARED Rgb background_at(const SceneView& scene, SampleId sample, Ray ray, bool is_camera_ray, bool is_bent,
                                    TimePolicy time) {
  const Background& background = scene.background;
  if (background.kind == BackgroundKind::picture) {
    if (background.texture == none) return background.color;
    const Camera camera = scene.views.empty() ? camera_at(scene, time) : scene.views[sample.view].camera;
    Vec2 pixels(sample.pixel % camera.width, sample.pixel / camera.width);
    if (is_bent) {
      // Beyond the catchers, the photograph is taken to stand as far behind the glass as the camera is before it.
      const float distance = ray.limit < infinity ? ray.limit : length(ray.origin - camera.position);
      const ImagePoint seen = project(camera, multiply_add(ray.direction, distance, ray.origin));
      if (seen.exists && is_finite(Vec3(seen.pixels, 0))) pixels = seen.pixels;
    }
    return background.color *
           photograph_at(scene, camera, pixels, scene.sampler_of(sample).draw(dimension::filter).point);
  }

  const Vec3 direction = background.dome_radius > 0 ? projected_on_ground(background, ray) : ray.direction;
  if (background.texture == none) {
    constexpr KernelFeatures features = TimePolicy::moves ? KernelFeatures::all : KernelFeatures::product_shots;
    return background.color * radiance_of_miss<features>(scene, direction, is_camera_ray, infinity, {}, time);
  }
  const Environment& environment = scene.environment;
  const Rgb texel(scene.textures[background.texture].image.at(environment.map_point(direction).uv, scene.texels,
                                                              scene.srgb_to_linear));
  return background.color * multiply_add(texel, environment.strength, environment.color);
}

}  // namespace twinray::kernel
