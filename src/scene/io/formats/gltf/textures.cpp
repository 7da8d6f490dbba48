#include "scene/io/formats/gltf/textures.h"

#include "scene/io/common/parse_number.h"
#include "scene/io/formats/gltf/own_extension.h"
#include "scene/io/formats/gltf/uri.h"

namespace twinray::io::gltf {
namespace {

// glTF's samplers use OpenGL's constants.
constexpr uint32_t nearest = 9728;
constexpr uint32_t clamp_to_edge = 33071;
constexpr uint32_t mirrored_repeat = 33648;

Wrap wrap_of(uint32_t mode) {
  if (mode == clamp_to_edge) return Wrap::clamp;
  return mode == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

}  // namespace

Boxed<Texture> Textures::read(const Item& info) {
  if (!info) return std::nullopt;
  const Item& item = document_.textures[info.require("index")];
  const Item webp = item.extension("EXT_texture_webp");
  const auto source = (webp ? webp : item).find("source");
  if (!source) importer_.warnings().add(item.location(), "textures with no image that we can read are left out");

  const Item transform = info.extension("KHR_texture_transform");
  const auto sampler_reference = item.find("sampler");
  const Item sampler = sampler_reference ? document_.samplers[*sampler_reference] : Item();
  Texture texture{.image = source ? image(document_.images.index_of(*source)) : nullptr,
                  .scale = transform.vector("scale", Vec2(1)),
                  .rotate = transform.number("rotation", 0) * 180 / pi,
                  .offset = transform.vector("offset", Vec2(0)),
                  .uv_set = transform.whole("texCoord", info.whole("texCoord")),
                  .wrap = wrap_of(sampler.whole("wrapS")),
                  .filter = sampler.whole("magFilter") == nearest ? TexelFilter::nearest : TexelFilter::linear};
  if (const Wrap wrap_v = wrap_of(sampler.whole("wrapT")); wrap_v != texture.wrap) texture.wrap_v = wrap_v;
  return texture.image ? std::optional(texture) : std::nullopt;
}

json::References Textures::references() {
  const auto by_index = [this](const json::Entry& reference) {
    const std::optional<uint32_t> index = parse_number<uint32_t>(reference.as_string());
    if (!index || *index >= document_.images.size()) reference.fail("must be the index of an image");
    return image(*index);
  };
  constexpr const char* refusal = "cannot be part of a glTF file";
  return {.image = by_index,
          .material = [](const json::Entry& entry) -> MaterialId { entry.fail(refusal); },
          .required_image = by_index,
          .voxels = [](const json::Entry& entry, const std::string& /*name*/) -> SharedVoxels { entry.fail(refusal); }};
}

SharedImage Textures::image(uint32_t index) {
  const Item own = document_.images[index].extension(own_extension);
  if (!own) return single_image(index);
  if (const auto known = images_.find(index); known != images_.end()) return known->second;
  TextureImage::Tiles tiles;
  for (const json::Entry& tile : own.list("tiles")) {
    const std::vector<json::Entry> parts = tile.items(2, "numbers: a UDIM tile and its image");
    if (SharedImage found = single_image(document_.images.index_of(parts[1])))
      tiles.emplace(parts[0].as_whole_number({1001, 1100}), std::move(found));
  }
  return images_[index] =
             tiles.empty() ? nullptr : std::make_shared<TextureImage>(std::move(tiles), std::filesystem::path());
}

SharedImage Textures::single_image(uint32_t index) {
  if (document_.images[index].extension(own_extension)) return nullptr;
  if (const auto known = images_.find(index); known != images_.end()) return known->second;
  const Item& item = document_.images[index];
  const auto uri = item.find("uri");
  if (uri && !is_data_uri(*uri)) return images_[index] = importer_.image(file_name_of(*uri), uri->location());

  std::string bytes = uri ? decode_data_uri(*uri) : std::string(document_.bytes_of_view(item.require("bufferView")));
  return images_[index] =
             importer_.embedded_image(item.text("name", std::to_string(index)), std::move(bytes), document_.file());
}

}  // namespace twinray::io::gltf
