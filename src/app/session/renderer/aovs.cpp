#include "app/session/renderer/aovs.h"

#include <bit>
#include <cstddef>

#include "scene/graph/node_path.h"
#include "scene/query/placement.h"

namespace twinray {
namespace {

using kernel::AovPixel;

struct AovFormat {
  size_t offset;
  std::vector<std::string> channels;
  bool is_whole = false;
};

AovFormat format_of(Aov aov) {
  switch (aov) {
    case Aov::alpha: return {offsetof(AovPixel, alpha), {"A"}};
    case Aov::albedo: return {offsetof(AovPixel, albedo), {"albedo.R", "albedo.G", "albedo.B"}};
    case Aov::normal: return {offsetof(AovPixel, normal), {"N.X", "N.Y", "N.Z"}};
    case Aov::depth: return {offsetof(AovPixel, depth), {"Z"}};
    case Aov::position: return {offsetof(AovPixel, position), {"P.X", "P.Y", "P.Z"}};
    case Aov::uv: return {offsetof(AovPixel, uv), {"UV.U", "UV.V"}};
    case Aov::object_id: return {offsetof(AovPixel, object), {"object.id"}, true};
    case Aov::material_id: return {offsetof(AovPixel, material), {"material.id"}, true};
    case Aov::variance: return {offsetof(AovPixel, variance), {"variance.R", "variance.G", "variance.B"}};
    case Aov::samples: break;
  }
  return {offsetof(AovPixel, samples), {"samples.count"}, true};
}

}  // namespace

std::vector<Aov> all_layers() {
  std::vector<Aov> aovs(names_of(Aov{}).size());
  for (size_t index = 0; index < aovs.size(); ++index) aovs[index] = static_cast<Aov>(index);
  return aovs;
}

kernel::AovSlice slice_of(Aov aov) {
  const AovFormat format = format_of(aov);
  return {static_cast<uint32_t>(format.offset), static_cast<uint32_t>(format.channels.size())};
}

bool holds_whole_numbers(Aov aov) { return format_of(aov).is_whole; }

std::vector<std::string> names_by_object_id(const Scene& scene) {
  std::vector<std::string> names{""};
  for (const PlacedShape& shape : place(scene).shapes) names.push_back(label_of(scene, shape.node));
  return names;
}

std::vector<std::string> names_by_material_id(const Scene& scene) {
  std::vector<std::string> names{"", "default"};
  for (size_t index = 0; index < scene.materials().size(); ++index)
    names.push_back(label_of(scene, static_cast<MaterialId>(index)));
  return names;
}

std::vector<ExrChannel> channels_of(std::span<const Aov> aovs, std::span<const AovPixel> aov_pixels) {
  std::vector<ExrChannel> channels;
  for (const Aov aov : aovs) {
    const auto [offset, names, is_whole] = format_of(aov);
    for (size_t index = 0; index < names.size(); ++index)
      channels.push_back({names[index], &std::as_bytes(aov_pixels)[offset + 4 * index], sizeof(AovPixel), is_whole});
  }
  return channels;
}

Image image_of(Aov aov, std::span<const AovPixel> aov_pixels, const Image& picture) {
  const auto [offset, names, is_whole] = format_of(aov);
  Image image(picture.width(), picture.height());
  for (size_t pixel = 0; pixel < aov_pixels.size(); ++pixel) {
    Rgb& value = image.pixels()[pixel];
    std::memcpy(&value.r, &std::as_bytes(aov_pixels.subspan(pixel))[offset], 4 * names.size());
    if (is_whole) value.r = static_cast<float>(std::bit_cast<uint32_t>(value.r));
    if (aov == Aov::alpha && !picture.alpha().empty()) value.r = picture.alpha()[pixel];
    if (names.size() == 1) value = Rgb(value.r);
  }
  return image;
}

}  // namespace twinray
