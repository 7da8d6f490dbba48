#include "app/session/renderer/aovs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstddef>

#include "scene/graph/node_path.h"
#include "scene/query/instances.h"
#include "scene/query/placement.h"

namespace twinray {
namespace {

std::vector<Aov> aovs_between(Aov first, Aov last) {
  std::vector<Aov> aovs;
  for (const AovInfo& info : aov_table) {
    if (info.aov >= first && info.aov <= last) aovs.push_back(info.aov);
  }
  return aovs;
}

bool is_cryptomatte(Aov aov) { return std::ranges::count(cryptomattes, aov) > 0; }

std::string channel_name(Aov aov, size_t index, const AovImages& images) {
  if (aov == Aov::light_groups) return fmt::format("light_{}.{}", images.light_groups.at(index / 3), "RGB"[index % 3]);
  if (is_cryptomatte(aov)) return fmt::format("{}{:02}.{}", cryptomatte_layer_of(aov), index / 4, "rgba"[index % 4]);
  return std::string(info_of(aov).channels.at(index));
}

ExrChannel::Kind channel_kind(Aov aov) {
  if (info_of(aov).kind == AovInfo::Kind::color) return ExrChannel::Kind::color;
  return is_integer(aov) ? ExrChannel::Kind::integer : ExrChannel::Kind::data;
}

}  // namespace

std::vector<Aov> data_aovs() { return aovs_between(Aov::alpha, Aov::class_id); }
std::vector<Aov> lighting_aovs() { return aovs_between(Aov::background, Aov::volume); }

std::vector<Aov> mattes_among(std::span<const Aov> aovs) {
  std::vector<Aov> mattes;
  std::ranges::copy_if(aovs, std::back_inserter(mattes), is_cryptomatte);
  return mattes;
}

kernel::LightPasses light_passes_for(std::span<const Aov> aovs) {
  kernel::LightPasses passes;
  for (const Aov aov : aovs) {
    passes = passes | kernel::LightPasses{aov >= Aov::background && aov <= Aov::volume, aov == Aov::light_groups,
                                          aov == Aov::ambient_occlusion};
  }
  return passes;
}

std::string describe(kernel::LightPasses passes) {
  std::vector<std::string_view> names;
  if (passes.components) names.emplace_back("lighting");
  if (passes.light_groups) names.push_back(name_of(Aov::light_groups));
  if (passes.occlusion) names.push_back(name_of(Aov::ambient_occlusion));
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ","));
}

kernel::AovSlice slice_of(Aov aov, const kernel::FilmLayers& layers) {
  const auto offset = static_cast<uint32_t>(info_of(aov).offset);
  if (aov == Aov::light_groups) return {offset, channels_in(kernel::FilmValue::light_groups, layers)};
  return {offset, is_cryptomatte(aov) ? 2 * kernel::matte_ranks : info_of(aov).channel_count()};
}

std::vector<kernel::AovSlice> slices_of(std::span<const Aov> aovs, const kernel::FilmLayers& layers) {
  std::vector<kernel::AovSlice> slices(aovs.size());
  std::ranges::transform(aovs, slices.begin(), [&](Aov aov) { return slice_of(aov, layers); });
  return slices;
}

bool is_integer(Aov aov) { return info_of(aov).kind == AovInfo::Kind::integer; }

std::string_view cryptomatte_layer_of(Aov aov) { return aov == Aov::crypto_object ? "CryptoObject" : "CryptoMaterial"; }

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
    const std::span words = images.values<uint32_t>(slice_of(aov));
    const size_t count = images.channels_of(slice_of(aov));
    for (size_t index = 0; index < count; ++index)
      channels.push_back(
          {channel_name(aov, index, images), &words[index], count * sizeof(uint32_t), channel_kind(aov)});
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
    if (is_integer(aov)) value.x = static_cast<float>(std::bit_cast<uint32_t>(value.x));
    if (aov == Aov::alpha && !picture.alpha().empty()) value.x = picture.alpha()[pixel];
    if (info.channel_count() == 1) value = Rgb(value.x);
  }
  return image;
}

}  // namespace twinray
