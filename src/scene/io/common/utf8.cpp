#include "scene/io/common/utf8.h"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

namespace twinray::io {

std::string_view valid_utf8_prefix(std::string_view bytes) {
  rapidjson::MemoryStream stream(bytes.data(), bytes.size());
  size_t length = 0;
  unsigned code_point = 0;
  while (length < bytes.size() && rapidjson::UTF8<>::Decode(stream, &code_point)) length = stream.Tell();
  return bytes.substr(0, length);
}

std::string to_valid_utf8(std::string_view bytes) {
  constexpr std::string_view replacement_character = "\xef\xbf\xbd";
  std::string text;
  while (!bytes.empty()) {
    const std::string_view valid = valid_utf8_prefix(bytes);
    text += valid.empty() ? replacement_character : valid;
    bytes.remove_prefix(valid.empty() ? 1 : valid.size());
  }
  return text;
}

}  // namespace twinray::io
