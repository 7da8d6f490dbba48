#include "app/viewer/workspace/thumbnails.h"

#include <algorithm>
#include <cstring>

#include "app/session/renderer/renderer.h"
#include "base/image/color/srgb.h"
#include "base/image/picture.h"
#include "scene/io/staging/studio.h"

namespace twinray::viewer {
namespace {

constexpr uint32_t thumbnail_side = 96;

/// Returns a texel's linear colour. Integers are taken to be in sRGB.
Rgb color_of_texel(const Texels& texels, size_t index) {
  Rgb color;
  for (int channel = 0; channel < 3; ++channel) {
    const size_t sample = index * texels.channels + (texels.channels > 1 ? channel : 0);
    const auto read = [&](auto value) {
      std::memcpy(&value, &texels.bytes[sample * sizeof(value)], sizeof(value));
      return static_cast<float>(value);
    };
    switch (texels.depth) {
      case TexelDepth::byte: color[channel] = srgb_to_linear(read(uint8_t{}) / UINT8_MAX); break;
      case TexelDepth::word: color[channel] = srgb_to_linear(read(uint16_t{}) / UINT16_MAX); break;
      case TexelDepth::real: color[channel] = read(0.0f); break;
    }
  }
  return color;
}

/// Scales an image to the thumbnail's height, with four texels for each pixel.
Thumbnail shrunk(const Texels& texels) {
  Image small(static_cast<uint32_t>(clamp<uint64_t>(uint64_t{thumbnail_side} * texels.width / texels.height,
                                                    thumbnail_side / 2, uint64_t{2} * thumbnail_side)),
              thumbnail_side);
  for (uint32_t y = 0; y < 2 * small.height(); ++y) {
    for (uint32_t x = 0; x < 2 * small.width(); ++x) {
      const size_t row = size_t{y} * texels.height / small.height() / 2;
      small.at(x / 2, y / 2) +=
          color_of_texel(texels, row * texels.width + size_t{x} * texels.width / small.width() / 2) / 4.0f;
    }
  }
  return std::make_shared<const Texels>(opaque_picture_of(small, {}));
}

MaterialId add_with_parts(const Scene& scene, MaterialId id, std::vector<Material>& parts) {
  Material material = scene.material(id);
  if (auto* mix = std::get_if<Mix>(&material.bsdf_params)) {
    for (std::optional<MaterialId>* part : {&mix->first, &mix->second}) {
      if (*part) *part = add_with_parts(scene, **part, parts);
    }
  }
  parts.push_back(std::move(material));
  return static_cast<MaterialId>(parts.size() - 1);
}

Thumbnail render_ball(const std::vector<Material>& parts) {
  Scene scene;
  for (const Material& part : parts) scene.add_material(part);
  scene.add_node({.shape = Sphere{}, .material = static_cast<MaterialId>(parts.size() - 1)});
  const Texture squares{.checker = Checker{Rgb(0.5f), Rgb(0.15f)}, .scale = Vec2(6)};
  scene.add_node({.transform = Pose{.translate = {0, -1.001f, 0}, .scale = Vec3(10)},
                  .shape = Quad{},
                  .material = scene.add_material({.bsdf_params = Diffuse{{Rgb(1), squares}}})});
  scene.camera = {.position = Vec3(0, 3, 4), .look_at = Vec3(0), .fov = 27};
  scene.environment = io::studio();
  scene.settings = {
      .width = thumbnail_side, .height = thumbnail_side, .spp = 16, .max_bounces = 6, .guiding = Guiding::off};
  Renderer renderer(Device::cpu, {.threads = 1});
  renderer.update(scene);
  renderer.render();
  return std::make_shared<const Texels>(opaque_picture_of(renderer.image(), {.tone_curve = ToneCurve::pbr_neutral}));
}

}  // namespace

Thumbnail Thumbnails::of(const SharedImage& image) {
  std::erase_if(images_, [](const auto& entry) { return entry.first.expired(); });
  Thumbnail& thumbnail = images_[image];
  if (!thumbnail) thumbnail = shrunk(image->texels());
  return thumbnail;
}

Thumbnail Thumbnails::of(const Scene& scene, MaterialId id) {
  Parts parts;
  add_with_parts(scene, id, parts);
  Thumbnail& shown = last_shown_[id];
  if (Thumbnail present = of_parts(std::move(parts))) shown = std::move(present);
  return shown;
}

Thumbnail Thumbnails::of_parts(Parts parts) {
  constexpr size_t most_kept = 256;
  for (Material& part : parts) part.name.clear();
  const auto known = std::ranges::find(materials_, parts, &decltype(materials_)::value_type::first);
  if (known != materials_.end()) return known->second;
  if (std::exchange(is_rendering_, true)) return nullptr;

  const auto keep = [this, parts](const Thumbnail& thumbnail) {
    is_rendering_ = false;
    materials_.emplace_front(parts, thumbnail);
    if (materials_.size() > most_kept) materials_.pop_back();
  };
  // If the material cannot be rendered, the viewport says why.
  worker_.run([=]() -> Task { return std::bind_front(keep, render_ball(parts)); },
              [=](const std::exception_ptr& /*error*/) { keep(nullptr); });
  return nullptr;
}

void Thumbnails::clear() {
  materials_.clear();
  last_shown_.clear();
}

}  // namespace twinray::viewer
