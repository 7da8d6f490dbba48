#include "base/base64.h"

#include <algorithm>
#include <sstream>

#define BUFFERSIZE 4096  // libb64's headers expect their user to define this.
#include <b64/decode.h>
#include <b64/encode.h>

namespace twinray {
namespace {

std::string convert_through_streams(auto&& convert, std::string_view input) {
  std::istringstream from{std::string(input)};
  std::ostringstream to;
  convert(from, to);
  return std::move(to).str();
}

}  // namespace

std::string encode_base64(std::string_view bytes) {
  return convert_through_streams([](auto& from, auto& to) { base64::encoder().encode(from, to); }, bytes);
}

std::optional<std::string> decode_base64(std::string_view text) {
  const auto is_allowed = [](char letter) {
    return base64::base64_decode_value(letter) != -1 || letter == '\n' || letter == '\r';
  };
  if (!std::ranges::all_of(text, is_allowed)) return std::nullopt;
  return convert_through_streams([](auto& from, auto& to) { base64::decoder().decode(from, to); }, text);
}

}  // namespace twinray
