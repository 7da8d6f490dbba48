#include "scene/io/formats/gltf/bundle.h"

#include <algorithm>
#include <bit>

#include "scene/io/formats/gltf/uri.h"

namespace twinray::io::gltf {
namespace {

/// A file that the JSON names.
struct Resource {
  size_t offset;  ///< The offset in the JSON of its URI's opening quote.
  std::string bytes;
  std::string_view extension;
};

struct Bundle {
  std::string json;
  std::optional<std::string> binary;  ///< It is present only for a GLB.
  std::vector<Resource> resources;    ///< These are in the order of their URIs.
};

size_t end_of_string(std::string_view json, size_t opening_quote) {
  size_t offset = opening_quote + 1;
  while (json[offset] != '"') offset += json[offset] == '\\' ? 2 : 1;
  return offset + 1;
}

std::string store_bundle(const Bundle& bundle, const LoadedFile::Store& store) {
  std::string json;
  size_t copied = 0;
  for (const auto& [offset, bytes, extension] : bundle.resources) {
    const std::filesystem::path stored = store(bytes, extension);  // The copy of the file will lie beside it.
    json += bundle.json.substr(copied, offset - copied) + '"' + stored.filename().string() + '"';
    copied = end_of_string(bundle.json, offset);
  }
  json += bundle.json.substr(copied);
  return bundle.binary ? store(glb_of(json, *bundle.binary), ".glb") : store(json, ".gltf");
}

/// Reads an image file. Returns nothing for one that could not be read as a texture either.
std::optional<Resource> image_at(const json::Entry& uri) try {
  const MappedFile file = uri.location().file->access().peek(uri.location().resolve(file_name_of(uri)));
  return Resource{uri.location().offset, std::string(file.bytes()), extension_of(file.bytes())};
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

std::string glb_of(std::string_view json, std::string_view binary) {
  const auto word = [](size_t number) {
    const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<uint32_t>(number));
    return std::string(bytes.begin(), bytes.end());
  };
  const auto chunk = [&](std::string_view type, std::string_view bytes, char filler) {
    const size_t padding = (4 - bytes.size() % 4) % 4;
    return word(bytes.size() + padding).append(type).append(bytes).append(padding, filler);
  };
  const std::string chunks = chunk("JSON", json, ' ') + (binary.empty() ? "" : chunk({"BIN\0", 4}, binary, '\0'));
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

decltype(LoadedFile::pack) bundle_of(const Document& document) {
  const SourceFile& text = *document.root.location().file;
  const auto bundle = std::make_shared<Bundle>(Bundle{std::string(text.contents())});
  if (&text != &document.file()) bundle->binary = document.binary_chunk();
  for (const auto& [uri, bytes] : document.buffer_files())
    bundle->resources.push_back({uri.offset, std::string(bytes), ".bin"});
  for (size_t index = 0; index < document.images.size(); ++index) {
    const auto uri = document.images[index].find("uri");
    if (auto image = uri && !is_data_uri(*uri) ? image_at(*uri) : std::nullopt)
      bundle->resources.push_back(*std::move(image));
  }
  std::ranges::sort(bundle->resources, {}, &Resource::offset);
  return [bundle](const LoadedFile::Store& store) { return store_bundle(*bundle, store); };
}

}  // namespace twinray::io::gltf
