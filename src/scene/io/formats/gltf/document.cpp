#include "scene/io/formats/gltf/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lowercase.h"
#include "scene/io/common/bytes.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parallel.h"
#include "scene/io/common/utf8.h"
#include "scene/io/formats/gltf/compression.h"
#include "scene/io/formats/gltf/uri.h"

namespace twinray::io::gltf {
namespace {

constexpr auto known_extensions = std::to_array<std::string_view>({"EXT_mesh_gpu_instancing",
                                                                   "EXT_meshopt_compression",
                                                                   "EXT_texture_webp",
                                                                   "KHR_animation_pointer",
                                                                   "KHR_draco_mesh_compression",
                                                                   "KHR_lights_punctual",
                                                                   "KHR_materials_anisotropy",
                                                                   "KHR_materials_clearcoat",
                                                                   "KHR_materials_diffuse_transmission",
                                                                   "KHR_materials_dispersion",
                                                                   "KHR_materials_emissive_strength",
                                                                   "KHR_materials_ior",
                                                                   "KHR_materials_iridescence",
                                                                   "KHR_materials_pbrSpecularGlossiness",
                                                                   "KHR_materials_sheen",
                                                                   "KHR_materials_specular",
                                                                   "KHR_materials_transmission",
                                                                   "KHR_materials_unlit",
                                                                   "KHR_materials_variants",
                                                                   "KHR_materials_volume",
                                                                   "KHR_mesh_quantization",
                                                                   "KHR_node_visibility",
                                                                   "KHR_texture_transform",
                                                                   "KHR_xmp",
                                                                   "KHR_xmp_json_ld",
                                                                   "TWINRAY_scene"});

struct Chunks {
  std::string_view json, binary;
};

Chunks split_glb(std::string_view file) {
  ByteReader header(file);
  header.take_bytes(4);
  if (const auto version = header.take<uint32_t>(); version != 2) {
    throw InputError(fmt::format("this is a GLB of version {}, but only version 2 can be read", version));
  }
  const auto length = header.take<uint32_t>();
  ByteReader bytes(ByteReader(file).take_bytes(length));
  bytes.take_bytes(12);

  Chunks chunks;
  while (bytes.rest().size() >= 8) {
    const auto size = bytes.take<uint32_t>();
    const std::string_view type = bytes.take_bytes(4);
    const std::string_view chunk = bytes.take_bytes(size);
    if (type == "JSON" && chunks.json.empty()) chunks.json = chunk.substr(0, chunk.find_last_not_of('\0') + 1);
    if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = chunk;
  }
  if (chunks.json.empty()) throw InputError("the file has no JSON chunk");
  return chunks;
}

void check_version_and_extensions(const Item& root, Warnings& warnings) {
  const json::Entry version = Item(root.require("asset")).require("version");
  if (!version.as_string().starts_with("2")) {
    version.fail(fmt::format("is {}, but only glTF 2 can be read", quote(version.as_string())));
  }
  if (const auto least = root["asset"].find("minVersion"); least && least->as_string() != "2.0") {
    const std::string& wanted = least->as_string();
    const bool is_earlier =
        wanted.starts_with("1.") || (wanted.starts_with('2') && wanted.find_first_not_of(".0", 1) == std::string::npos);
    if (!is_earlier) least->fail(fmt::format("is {}, but only glTF 2.0 can be read", quote(wanted)));
  }
  const auto is_known = [](const json::Entry& name) {
    return std::ranges::count(known_extensions, name.as_string()) > 0;
  };
  for (const json::Entry& name : root.list("extensionsRequired")) {
    if (!is_known(name))
      name.location().fail(fmt::format("the required extension {} cannot be read", quote(name.as_string())));
  }
  for (const json::Entry& name : root.list("extensionsUsed")) {
    if (!is_known(name))
      warnings.add(name.location(), fmt::format("the extension {} is ignored", quote(name.as_string())));
  }
}

/// Whether a file is plausibly the declared buffer. Any bytes can be read as numbers, so all that can be checked is the
/// size, padding aside, and that they are not text.
bool is_buffer_of_size(std::string_view bytes, uint64_t size) {
  const bool is_text = bytes.find('\0') == std::string_view::npos && valid_utf8_prefix(bytes).size() == bytes.size();
  return !is_text && bytes.size() >= size && bytes.size() < size + 4;
}

/// Returns the bytes that a buffer view, or its compressed form, names.
std::string_view range_of(const Item& view, std::span<const std::string_view> buffers, const Table& table) {
  const std::string_view buffer = buffers[table.index_of(view.require("buffer"))];
  const uint64_t offset = view.whole("byteOffset");
  const uint64_t length = view.require("byteLength").as_whole_number({});
  if (offset + length > buffer.size()) {
    view.location().fail(
        fmt::format("the buffer view ends at byte {}, but its buffer has {}", offset + length, buffer.size()));
  }
  return buffer.substr(offset, length);
}

}  // namespace

Document::Document(const SourceFile& file, Importer& importer) : file_(file), size_(file.contents().size()) {
  Chunks chunks;
  if (file.contents().starts_with("glTF")) {
    chunks = file.with_error_context([&] { return split_glb(file.contents()); });
    json_chunk_.emplace(file.path(), std::string(chunks.json), file.access());
    if (file.is_converted()) json_chunk_->mark_as_converted();
    binary_chunk_ = chunks.binary;
  }
  json_ = json::parse(json_chunk_ ? *json_chunk_ : file);
  root = Item(json::Entry("glTF", json_));
  check_version_and_extensions(root, importer.warnings());

  accessors = {root, "accessors", "accessor"};
  animations = {root, "animations", "animation"};
  buffer_views = {root, "bufferViews", "buffer view"};
  cameras = {root, "cameras", "camera"};
  images = {root, "images", "image"};
  lights = {root.extension("KHR_lights_punctual"), "lights", "light"};
  materials = {root, "materials", "material"};
  meshes = {root, "meshes", "mesh"};
  nodes = {root, "nodes", "node"};
  samplers = {root, "samplers", "sampler"};
  scenes = {root, "scenes", "scene"};
  skins = {root, "skins", "skin"};
  textures = {root, "textures", "texture"};
  variants = {root.extension("KHR_materials_variants"), "variants", "variant"};

  const Table table(root, "buffers", "buffer");
  std::vector<std::string_view> buffers(table.size());
  for (size_t index = 0; index < table.size(); ++index) {
    buffers[index] = read_buffer(table[index], index == 0 ? chunks.binary : "", importer);
  }
  read_views(buffers, table);
}

std::string_view Document::read_buffer(const Item& buffer, std::string_view binary_chunk, Importer& importer) {
  if (buffer.extension("EXT_meshopt_compression").flag("fallback")) return {};
  const std::optional<json::Entry> uri = buffer.find("uri");
  if (!uri) return binary_chunk;
  if (is_data_uri(*uri)) return owned_bytes_.emplace_back(decode_data_uri(*uri));
  const std::filesystem::path path = uri->location().resolve(file_name_of(*uri));
  if (importer.access().is_outside_scene_folder(path) && lowercase_extension(weakly_canonical(path)) != ".bin")
    uri->location().fail(
        fmt::format("cannot read {}: a buffer outside the scene's folder must be a .bin file", path.string()));
  importer.add_dependency(path);
  const std::string_view bytes = owned_bytes_.emplace_back(importer.access().read(path));
  if (importer.access().is_unverified_link(path) && !is_buffer_of_size(bytes, buffer.whole("byteLength")))
    uri->location().fail(
        fmt::format("{} links to a file outside the scene's folder that is not this buffer", path.string()));
  size_ += bytes.size();
  buffer_files_.emplace_back(uri->location(), bytes);
  return bytes;
}

void Document::read_views(std::span<const std::string_view> buffers, const Table& table) {
  const size_t first = owned_bytes_.size();
  owned_bytes_.resize(first + buffer_views.size());
  views_.resize(buffer_views.size());
  Warnings none;
  read_in_parallel(buffer_views.size(), none, [&](size_t index, Warnings& /*warnings*/) {
    if (const Item packed = buffer_views[index].extension("EXT_meshopt_compression")) {
      views_[index] = owned_bytes_[first + index] = decode_meshopt(packed, range_of(packed, buffers, table));
    } else {
      views_[index] = range_of(buffer_views[index], buffers, table);
    }
  });
}

}  // namespace twinray::io::gltf
