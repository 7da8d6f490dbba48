#include "scene/io/formats/gltf/uri.h"

#include <charconv>

#include "base/base64.h"

namespace twinray::io::gltf {
namespace {

std::string unescaped(std::string_view text) {
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(1)) {
    uint8_t byte = 0;
    const bool is_escape =
        text.size() >= 3 && text[0] == '%' && std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr == &text[1] + 2;
    bytes += is_escape ? static_cast<char>(byte) : text[0];
    if (is_escape) text.remove_prefix(2);
  }
  return bytes;
}

}  // namespace

bool is_data_uri(const json::Entry& uri) { return uri.as_string().starts_with("data:"); }

std::string decode_data_uri(const json::Entry& uri) {
  const std::string_view text = uri.as_string();
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos) uri.fail("has no comma before its data");
  std::string payload = unescaped(text.substr(comma + 1));
  if (!text.substr(0, comma).ends_with(";base64")) return payload;

  std::optional<std::string> bytes = decode_base64(payload);
  if (!bytes) uri.fail("is not valid base64");
  return std::move(*bytes);
}

std::string file_name_of(const json::Entry& uri) {
  const std::string name = unescaped(uri.as_string());
  return !uri.location().find(name) && uri.location().find(uri.as_string()) ? uri.as_string() : name;
}

}  // namespace twinray::io::gltf
