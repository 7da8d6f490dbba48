#include "app/session/setup/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <locale>
#include <sstream>

#include "base/error.h"
#include "base/image/color/srgb.h"

namespace twinray {
namespace {

/// The decimal number that is all of the text, if it is in the range.
template <Number Value>
std::optional<Value> to_number(std::string_view text, const Range& range) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Value value{};
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
  if (error != std::errc() || end != std::to_address(text.end()) || !range.contains(value)) return std::nullopt;
  return value;
}

/// How many bytes a unit such as "M", "mb" or "MiB" stands for.
std::optional<double> bytes_per_unit(std::string unit) {
  for (char& letter : unit) letter = std::tolower(letter, std::locale::classic());
  if (unit.empty() || unit == "b") return 1;
  double bytes = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    bytes *= 1024;
    if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") return bytes;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  return parts;
}

uint32_t parse_whole_number(std::string_view text, const Range& range) {
  if (const auto number = to_number<uint32_t>(text, range)) return *number;
  throw InputError("must be a whole number " + range.describe());
}

float parse_real_number(std::string_view text, const Range& range) {
  if (const auto number = to_number<float>(text, range)) return *number;
  throw InputError("must be a number " + range.describe());
}

double parse_limit(std::string_view text) {
  if (const auto number = to_number<double>(text, non_negative)) return *number;
  throw InputError("must be a number " + non_negative.describe());
}

size_t parse_name(std::string_view text, std::span<const std::string_view> names) {
  const auto name = std::ranges::find(names, text);
  if (name == names.end()) throw InputError(fmt::format("must be one of {}", fmt::join(names, ", ")));
  return name - names.begin();
}

ImageSize parse_image_size(std::string_view text) {
  constexpr Range sides{1, limits::image_side};
  if (const size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
    const auto width = to_number<uint32_t>(text.substr(0, cross), sides);
    const auto height = to_number<uint32_t>(text.substr(cross + 1), sides);
    if (width && height && uint64_t{*width} * *height <= limits::pixels) return {*width, *height};
  }
  throw InputError(fmt::format("must be WIDTHxHEIGHT, with sides {} and at most {} pixels in all", sides.describe(),
                               limits::pixels));
}

glm::uvec2 parse_pixel(std::string_view text) {
  if (const size_t comma = text.find(','); comma != std::string_view::npos) {
    const auto x = to_number<uint32_t>(text.substr(0, comma), non_negative);
    const auto y = to_number<uint32_t>(text.substr(comma + 1), non_negative);
    if (x && y) return {*x, *y};
  }
  throw InputError("must be X,Y, in whole pixels from 0,0 at the top left");
}

std::variant<Rgb, std::filesystem::path> parse_background(const std::string& text) {
  if (text == "white" || text == "black") return Rgb(text == "white" ? 1 : 0);
  const char* const advice = "must be white, black, a colour such as 0.5 or 1,0.9,0.8 or #f0e8e0, or an image file";
  if (text.starts_with('#') && text.find('.') == std::string::npos) {
    uint32_t code = 0;
    const char* const end = std::to_address(text.end());
    if (text.size() != 7 || std::from_chars(&text[1], end, code, 16).ptr != end) throw InputError(advice);
    const auto channel = [&](int shift) { return srgb_to_linear(static_cast<float>(code >> shift & 0xff) / 255); };
    return Rgb(channel(16), channel(8), channel(0));
  }
  if (text.find_first_not_of("0123456789.,+- ") != std::string::npos) return std::filesystem::path(text);
  std::vector<float> numbers;
  std::istringstream list(text);
  for (std::string part; std::getline(list >> std::ws, part, ',');) {
    const auto number = to_number<float>(part, {0, 1e9});
    if (!number) throw InputError(advice);
    numbers.push_back(*number);
  }
  if (numbers.size() != 1 && numbers.size() != 3) throw InputError(advice);
  return numbers.size() == 1 ? Rgb(numbers[0]) : Rgb(numbers[0], numbers[1], numbers[2]);
}

uint64_t parse_byte_count(std::string_view text) {
  constexpr Range counts{1, 0x1p63};
  const size_t digits = min(text.find_first_not_of("0123456789."), text.size());
  const auto number = to_number<double>(text.substr(0, digits), non_negative);
  const auto unit = bytes_per_unit(std::string(text.substr(digits)));
  if (number && unit && counts.contains(*number * *unit)) return static_cast<uint64_t>(*number * *unit);
  throw InputError("must be an amount of memory above zero, such as 512M, 2G or 1.5GB");
}

}  // namespace twinray
