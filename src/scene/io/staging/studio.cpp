#include "scene/io/staging/studio.h"

#include <algorithm>

#include "base/image/codecs.h"
#include "scene/query/subject.h"

namespace twinray::io {
namespace {

/// A rectangular light in the environment map. Its angles are in degrees, and the azimuth runs from +Z towards +X.
struct SoftBox {
  float azimuth, elevation, half_width, half_height;
  float radiance;
};

constexpr std::array soft_boxes{SoftBox{325, 40, 22, 15, 7},    // The key light.
                                SoftBox{85, 22, 12, 20, 1.4f},  // The fill light.
                                SoftBox{205, 58, 35, 9, 4}};    // The rim light, from behind and above.

float smooth_step(float x) {
  x = clamp(x, 0.0f, 1.0f);
  return x * x * (3 - 2 * x);
}

float radiance_towards(float azimuth, float elevation) {
  float radiance = 0.17f + 0.2f * smooth_step((elevation + 50) / 80);
  for (const SoftBox& box : soft_boxes) {
    constexpr float blur = 8;
    const float sideways = abs(azimuth - box.azimuth);
    radiance += box.radiance * smooth_step((box.half_width - min(sideways, 360 - sideways)) / blur + 0.5f) *
                smooth_step((box.half_height - abs(elevation - box.elevation)) / blur + 0.5f);
  }
  return radiance;
}

SharedImage bake_studio() {
  Image image(256, 128);
  for (uint32_t y = 0; y < image.height(); ++y) {
    for (uint32_t x = 0; x < image.width(); ++x) {
      const Vec2 uv = (Vec2(x, y) + 0.5f) / Vec2(image.width(), image.height());
      image.at(x, y) = Rgb(radiance_towards(360 - 360 * uv.x, 90 - 180 * uv.y));
    }
  }
  return std::make_shared<const TextureImage>("studio.pfm", codecs::encode_pfm(image));
}

float floor_margin(const Bounds& subject) { return 0.2f * max_component(subject.size()); }

/// Makes a floor whose opacity fades out around the subject's footprint, so that the edges of the picture stay white.
SharedMesh fading_floor(const Bounds& subject) {
  constexpr uint32_t cells = 48;
  const Vec3 half = subject.size() / 2.0f;
  const float margin = floor_margin(subject);
  MeshData mesh;
  for (uint32_t row = 0; row <= cells; ++row) {
    for (uint32_t column = 0; column <= cells; ++column) {
      const Vec3 offset = (Vec3(column, 0, row) * (2.0f / cells) - Vec3(1, 0, 1)) * (half + margin);
      mesh.positions.push_back(offset);
      mesh.colors.emplace_back(1, 1, 1, smooth_step(1 - length(max(abs(offset) - half, Vec3(0))) / margin));
      if (row == cells || column == cells) continue;
      const uint32_t corner = row * (cells + 1) + column;
      mesh.indices.emplace_back(corner, corner + cells + 1, corner + cells + 2);
      mesh.indices.emplace_back(corner, corner + cells + 2, corner + 1);
    }
  }
  return std::make_shared<const Mesh>(std::move(mesh));
}

}  // namespace

void put_on_white(Scene& scene) {
  scene.background = {.color = Rgb(1)};
  scene.display.tone_curve = ToneCurve::pbr_neutral;
  const Bounds subject = subject_of_animation(scene);
  if (subject.is_empty() || std::ranges::count(scene.nodes(), studio_floor, &Node::name) > 0) return;
  // Automatic cameras show the whole floor. Its corners are round, so a box with less than its margin is enough.
  const Vec3 room = Vec3(0.8f, 0, 0.8f) * floor_margin(subject);
  scene.subject = {subject.lower - room, subject.upper + room};

  const auto earlier = std::ranges::find(scene.materials(), studio_floor, &Material::name);
  const MaterialId paper =
      earlier != scene.materials().end()
          ? static_cast<MaterialId>(earlier - scene.materials().begin())
          : scene.add_material({.name = std::string(studio_floor),
                                .bsdf_params = Diffuse{Rgb(0.8f)},
                                .cull_back = true,
                                .opacity = {1, Texture{.vertex_color = true, .channel = Channel::alpha}}});
  // It lies a little lower, so that it does not hide a flat model. The root may have moved the scene.
  const Vec3 middle(subject.center().x, subject.lower.y - 1e-4f * max_component(subject.size()), subject.center().z);
  const Affine from_world = to_affine(scene.node(Scene::root).transform).inverse();
  scene.add_node({.name = std::string(studio_floor),
                  .transform = glm::mat4((from_world * to_affine(Pose{.translate = middle})).to_matrix()),
                  .shape = fading_floor(subject),
                  .roles = {.shadow_catcher = true},
                  .material = paper});
}

Environment studio() {
  static const SharedImage image = bake_studio();
  return {.image = image};
}

}  // namespace twinray::io
