#include "app/session/renderer/aovs.h"

#include <bit>
#include <cstddef>

#include "scene/graph/node_path.h"
#include "scene/query/placement.h"

namespace twinray {
using kernel::AovPixel;

std::vector<Aov> all_aovs() {
  std::vector<Aov> aovs(names_of(Aov{}).size());
  for (size_t index = 0; index < aovs.size(); ++index) aovs[index] = static_cast<Aov>(index);
  return aovs;
}

kernel::AovSlice slice_of(Aov aov) {
  return {static_cast<uint32_t>(info_of(aov).offset), info_of(aov).channel_count()};
}

bool is_integer(Aov aov) { return info_of(aov).is_integer; }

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
    const AovInfo& info = info_of(aov);
    for (size_t index = 0; index < info.channel_count(); ++index)
      channels.push_back({std::string(info.channels.at(index)), &std::as_bytes(aov_pixels)[info.offset + 4 * index],
                          sizeof(AovPixel), info.is_integer});
  }
  return channels;
}

Image image_of(Aov aov, std::span<const AovPixel> aov_pixels, const Image& picture) {
  const AovInfo& info = info_of(aov);
  Image image(picture.width(), picture.height());
  for (size_t pixel = 0; pixel < aov_pixels.size(); ++pixel) {
    Rgb& value = image.pixels()[pixel];
    std::memcpy(&value.x, &std::as_bytes(aov_pixels.subspan(pixel)) [info.offset], size_t { 4 } * info.channel_count());
    if (info.is_integer) value.x = static_cast<float>(std::bit_cast<uint32_t>(value.x));
    if (aov == Aov::alpha && !picture.alpha().empty()) value.x = picture.alpha()[pixel];
    if (info.channel_count() == 1) value = Rgb(value.x);
  }
  return image;
}

}  // namespace twinray
