#include "app/api/layers.h"

#include <bit>
#include <cstddef>

#include "scene/node_path.h"
#include "scene/placement.h"

namespace twinray {
namespace {

using kernel::PixelFacts;

struct LayerFormat {
  size_t offset;
  std::vector<std::string> channels;
  bool is_whole = false;
};

LayerFormat format_of(Layer layer) {
  switch (layer) {
    case Layer::alpha: return {offsetof(PixelFacts, alpha), {"A"}};
    case Layer::albedo: return {offsetof(PixelFacts, albedo), {"albedo.R", "albedo.G", "albedo.B"}};
    case Layer::normal: return {offsetof(PixelFacts, normal), {"N.X", "N.Y", "N.Z"}};
    case Layer::depth: return {offsetof(PixelFacts, depth), {"Z"}};
    case Layer::position: return {offsetof(PixelFacts, position), {"P.X", "P.Y", "P.Z"}};
    case Layer::uv: return {offsetof(PixelFacts, uv), {"UV.U", "UV.V"}};
    case Layer::object_id: return {offsetof(PixelFacts, object), {"object.id"}, true};
    case Layer::material_id: return {offsetof(PixelFacts, material), {"material.id"}, true};
    case Layer::variance: return {offsetof(PixelFacts, variance), {"variance.R", "variance.G", "variance.B"}};
    case Layer::samples: break;
  }
  return {offsetof(PixelFacts, samples), {"samples.count"}, true};
}

}  // namespace

std::vector<Layer> all_layers() {
  std::vector<Layer> layers(names_of(Layer{}).size());
  for (size_t index = 0; index < layers.size(); ++index) layers[index] = static_cast<Layer>(index);
  return layers;
}

kernel::FactSlice slice_of(Layer layer) {
  const LayerFormat format = format_of(layer);
  return {static_cast<uint32_t>(format.offset), static_cast<uint32_t>(format.channels.size())};
}

bool holds_whole_numbers(Layer layer) { return format_of(layer).is_whole; }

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

std::vector<ExrChannel> channels_of(std::span<const Layer> layers, std::span<const PixelFacts> facts) {
  std::vector<ExrChannel> channels;
  for (const Layer layer : layers) {
    const auto [offset, names, is_whole] = format_of(layer);
    for (size_t index = 0; index < names.size(); ++index)
      channels.push_back({names[index], &std::as_bytes(facts)[offset + 4 * index], sizeof(PixelFacts), is_whole});
  }
  return channels;
}

Image image_of(Layer layer, std::span<const PixelFacts> facts, const Image& picture) {
  const auto [offset, names, is_whole] = format_of(layer);
  Image image(picture.width(), picture.height());
  for (size_t pixel = 0; pixel < facts.size(); ++pixel) {
    Rgb& value = image.pixels()[pixel];
    std::memcpy(&value.r, &std::as_bytes(facts.subspan(pixel))[offset], 4 * names.size());
    if (is_whole) value.r = static_cast<float>(std::bit_cast<uint32_t>(value.r));
    if (layer == Layer::alpha && !picture.alpha().empty()) value.r = picture.alpha()[pixel];
    if (names.size() == 1) value = Rgb(value.r);
  }
  return image;
}

}  // namespace twinray
