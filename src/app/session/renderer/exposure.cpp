#include "app/session/renderer/exposure.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "app/session/renderer/renderer.h"
#include "scene/io/staging/studio.h"
#include "scene/query/placement.h"

namespace twinray {
namespace {

/// Calls visit(renderer) with a thumbnail from each of a few cameras.
void for_each_thumbnail(Scene scene, const std::function<void(const Renderer&)>& visit) {
  constexpr uint32_t longer_side = 64;
  constexpr size_t most_cameras = 8;

  RenderSettings& settings = scene.settings;
  const uint32_t step = divide_rounding_up(max(settings.width, settings.height), longer_side);
  settings.width = divide_rounding_up(settings.width, step);
  settings.height = divide_rounding_up(settings.height, step);
  settings.spp = 32;
  settings.seed = 0;
  settings.shutter = 0;
  settings.filter = Filter::box;
  settings.transparent = true;  // A backdrop is not the subject.
  scene.set_time(0);

  Renderer renderer(Device::cpu);
  const size_t count = clamp<size_t>(scene.cameras.size(), 1, most_cameras);
  for (size_t index = 0; index < count; ++index) {
    if (count > 1) scene.camera = scene.cameras[index * scene.cameras.size() / count].camera;
    renderer.update(scene);
    renderer.render();
    visit(renderer);
  }
}

float percentile(std::vector<float>& values, int percent) {
  const auto place = values.begin() + std::ssize(values) * percent / 100;
  std::ranges::nth_element(values, place);
  return *place;
}

/// Returns radiance over albedo for each pixel that the model covers. In the studio it is about 1.
std::vector<float> illumination_of(const Scene& scene) {
  constexpr float darkest_albedo = 0.02f;  // Any darker, and a surface shows only against a background.
  std::vector<float> levels;
  for_each_thumbnail(scene, [&](const Renderer& renderer) {
    const Image image = renderer.image();
    // The guides' alpha is that of the same samples as the albedo.
    const AovImages images = renderer.aovs(scene, std::array{Aov::albedo}, true);
    for (size_t pixel = 0; pixel < images.pixels(); ++pixel) {
      const kernel::AovPixel aovs = images.at(pixel);
      const float radiance = max_component(image.pixels()[pixel]);
      if (aovs.first_alpha > 0.25f)
        levels.push_back(radiance / max(max_component(aovs.albedo), darkest_albedo * aovs.first_alpha));
    }
  });
  return levels;
}

/// Measures how strongly the lights illuminate the brighter parts of the model, whatever its materials, so that all of
/// its variants get the same answer.
float strength_of_lights(Scene scene) {
  for (size_t index = 0; index < scene.materials().size(); ++index)
    scene.set_material(static_cast<MaterialId>(index), {.bsdf_params = Diffuse{Rgb(0.5f)}});
  std::vector<float> levels = illumination_of(scene);
  return levels.empty() ? 0 : percentile(levels, 90);
}

float to_stops(float factor) {
  return clamp(rint(10 * portable::log(factor) * std::numbers::log2e_v<float>) / 10, -64.0f, 64.0f) + 0.0f;
}

}  // namespace

float meter_exposure(const Scene& scene) {
  std::vector<float> lit;
  for_each_thumbnail(scene, [&](const Renderer& renderer) {
    const Image image = renderer.image();
    for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel) {
      if (const float brightness = max_component(image.straight_color(pixel)); brightness > 0)
        lit.push_back(brightness);
    }
  });
  if (lit.empty()) return 0;

  // A tenth of the picture may be brighter: lights and highlights are meant to be.
  constexpr float light_grey = 0.6f;
  return to_stops(light_grey / percentile(lit, 90));
}

float meter_environment_map(const SharedImage& image) {
  Scene scene;
  scene.environment.image = image;
  scene.settings.width = scene.settings.height = 24;
  scene.add_node({.shape = Sphere{}, .material = scene.add_material({})});
  // From the corners of a tetrahedron, the cameras see the whole sphere.
  for (const Vec3 corner : {Vec3(3, 3, 3), Vec3(3, -3, -3), Vec3(-3, 3, -3), Vec3(-3, -3, 3)})
    scene.cameras.push_back({std::to_string(scene.cameras.size()), Camera{.position = corner, .look_at = Vec3(0)}});
  return to_stops(1 / max(strength_of_lights(std::move(scene)), 1.0f));
}

void add_studio_if_dark(LoadedScene& loaded) {
  if (!std::exchange(loaded.may_need_studio, false)) return;
  Scene& scene = loaded.scene;
  std::vector<float> levels = illumination_of(scene);
  if (levels.empty()) return;

  // A model with no camera must be lit nearly all over. A view that the file's author chose may be dark on purpose, and
  // gets the studio only if it is mostly black.
  const float median = percentile(levels, 50);
  const float bright = percentile(levels, 75);
  const bool is_even = percentile(levels, 10) >= 0.1f * bright && bright > (loaded.needs_exposure ? 0 : 0.05f);
  if (scene.camera.is_automatic() ? is_even : median > 1e-3f * min(percentile(levels, 99), 1.0f)) return;

  // Lights in physical units can be thousands of times as bright as the studio, which is scaled to match them.
  const float lights = place(scene).lights.empty() ? 0 : strength_of_lights(scene);
  scene.environment = io::studio();
  scene.environment.strength = max(1.0f, rint(lights));
  scene.display.exposure = to_stops(1 / (scene.environment.strength + lights / 2));
  loaded.needs_exposure = false;
  loaded.corrections.insert(correction::studio);
  loaded.notes.emplace_back(
      "the model's own lights leave much of it dark, so it stands in a studio too; --env none takes that away");
}

}  // namespace twinray
