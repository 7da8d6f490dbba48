#include "app/session/renderer/aovs.h"

#include <bit>
#include <cstddef>

#include "scene/graph/node_path.h"
#include "scene/query/instances.h"
#include "scene/query/placement.h"

namespace twinray {
std::vector<Aov> all_aovs() {
  std::vector<Aov> aovs(names_of(Aov{}).size());
  for (size_t index = 0; index < aovs.size(); ++index) aovs[index] = static_cast<Aov>(index);
  return aovs;
}

kernel::AovSlice slice_of(Aov aov) {
  return {static_cast<uint32_t>(info_of(aov).offset), info_of(aov).channel_count()};
}

std::vector<kernel::AovSlice> slices_of(std::span<const Aov> aovs) {
  std::vector<kernel::AovSlice> slices(aovs.size());
  std::ranges::transform(aovs, slices.begin(), slice_of);
  return slices;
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

std::vector<std::string> names_by_instance_id(const Scene& scene) {
  std::vector<std::string> names{""};
  for (const LabelledInstance& instance : find_instances(scene).instances) {
    const bool is_opened_model = instance.node == Scene::root && scene.node(Scene::root).name.empty();
    names.push_back(is_opened_model ? "model" : label_of(scene, instance.node));
  }
  return names;
}

std::vector<ExrChannel> channels_of(std::span<const Aov> aovs, const AovImages& images) {
  std::vector<ExrChannel> channels;
  for (const Aov aov : aovs) {
    const AovInfo& info = info_of(aov);
    const std::span words = images.values<uint32_t>(slice_of(aov));
    for (size_t index = 0; index < info.channel_count(); ++index)
      channels.push_back({std::string(info.channels.at(index)), &words[index], info.channel_count() * sizeof(uint32_t),
                          info.is_integer});
  }
  return channels;
}

Image image_of(Aov aov, const AovImages& images, const Image& picture) {
  const AovInfo& info = info_of(aov);
  const std::span words = images.values<uint32_t>(slice_of(aov));
  Image image(picture.width(), picture.height());
  for (size_t pixel = 0; pixel < images.pixels(); ++pixel) {
    Rgb& value = image.pixels()[pixel];
    std::memcpy(&value.x, &words[pixel * info.channel_count()], info.channel_count() * sizeof(uint32_t));
    if (info.is_integer) value.x = static_cast<float>(std::bit_cast<uint32_t>(value.x));
    if (aov == Aov::alpha && !picture.alpha().empty()) value.x = picture.alpha()[pixel];
    if (info.channel_count() == 1) value = Rgb(value.x);
  }
  return image;
}

}  // namespace twinray
