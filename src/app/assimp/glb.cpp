#include "app/assimp/glb.h"

#include <fmt/format.h>

#include <cmath>

#include "scene/io/common/utf8.h"
#include "scene/io/formats/gltf/bundle.h"

namespace twinray::assimp {

std::string number(double value) { return fmt::format("{:.9g}", std::isfinite(value) ? value : 0); }

std::string text_of(std::string_view bytes) { return io::json::string_text(io::to_valid_utf8(bytes)); }

ObjectText object(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  ObjectText result;
  for (const auto& [key, value] : members) result.add(key, value);
  return result;
}

std::string own_extension(const ObjectText& contents) { return object({{"TWINRAY_scene", contents.text()}}).text(); }

std::string Glb::add(const std::string& table, const ObjectText& item) {
  tables_[table].push_back(item.text());
  return std::to_string(count(table) - 1);
}

std::string Glb::add_view(std::string_view bytes) {
  const size_t offset = binary_.size();
  binary_.append(bytes).append((4 - bytes.size() % 4) % 4, '\0');
  return add(
      "bufferViews",
      object({{"buffer", "0"}, {"byteOffset", std::to_string(offset)}, {"byteLength", std::to_string(bytes.size())}}));
}

std::string Glb::add_accessor(std::span<const std::byte> bytes, uint32_t component_type, uint32_t width) {
  const std::string type = width == 1 ? "SCALAR" : (width == 16 ? "MAT4" : fmt::format("VEC{}", width));
  return add("accessors", object({{"bufferView", add_view({reinterpret_cast<const char*>(bytes.data()), bytes.size()})},
                                  {"componentType", std::to_string(component_type)},
                                  {"type", text_of(type)},
                                  {"count", std::to_string(bytes.size() / 4 / width)}}));
}

std::string Glb::add_floats(std::span<const float> values, uint32_t width) {
  return add_accessor(std::as_bytes(values), 5126, width);
}

std::string Glb::add_indices(std::span<const uint32_t> values, uint32_t width) {
  return add_accessor(std::as_bytes(values), 5125, width);
}

std::string Glb::bytes() const {
  const std::vector warnings(warnings_.begin(), warnings_.end());
  ObjectText root = object({{"asset", R"({"version": "2.0"})"},
                            {"buffers", fmt::format(R"([{{"byteLength": {}}}])", binary_.size())},
                            {"extensions", own_extension(object({{"warnings", io::json::list_text(warnings)}}))}});
  for (const auto& [table, items] : tables_) root.add(table, io::json::list_text(items));
  return io::gltf::glb_of(root.text(), binary_);
}

}  // namespace twinray::assimp
