#include "scene/io/gltf/uri.h"

#include <array>
#include <charconv>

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

/// For each letter: its six bits, or -1.
constexpr auto base64_digits = [] {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int, 256> digits{};
  digits.fill(-1);
  for (int digit = 0; const char letter : alphabet) digits[static_cast<uint8_t>(letter)] = digit++;
  return digits;
}();

}  // namespace

bool is_data_uri(const json::Entry& uri) { return uri.as_string().starts_with("data:"); }

std::string decode_data_uri(const json::Entry& uri) {
  const std::string_view text = uri.as_string();
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos) uri.fail("has no comma before its data");
  std::string payload = unescaped(text.substr(comma + 1));
  if (!text.substr(0, comma).ends_with(";base64")) return payload;

  std::string bytes;
  uint32_t bits = 0;
  int count = 0;
  for (const char letter : payload) {
    if (letter == '=' || letter == '\n' || letter == '\r') continue;
    const int digit = base64_digits[static_cast<uint8_t>(letter)];
    if (digit < 0) uri.fail("is not valid base64");
    bits = bits << 6 | digit;
    if ((count += 6) >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

std::string file_name_of(const json::Entry& uri) {
  const std::string name = unescaped(uri.as_string());
  return !uri.place().find(name) && uri.place().find(uri.as_string()) ? uri.as_string() : name;
}

}  // namespace twinray::io::gltf
