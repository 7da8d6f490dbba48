#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "app/session/setup/options.h"
#include "base/field.h"

// The values of flags. Each parser takes all of the text or throws InputError, whose message reads "must be ...".
// CLI11's own conversions would take -1 for four billion, and 010 for eight.

namespace twinray {

/// Returns the parts between the separators, empty ones too. There is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

uint32_t parse_whole_number(std::string_view text, const Range& range);
float parse_real_number(std::string_view text, const Range& range);

/// Parses a tolerance: any number from 0 up, in double precision.
double parse_limit(std::string_view text);

/// Returns the position of the text among the names.
size_t parse_name(std::string_view text, std::span<const std::string_view> names);

/// Parses text such as "1920x1080".
ImageSize parse_image_size(std::string_view text);

/// Parses text such as "10,20".
glm::uvec2 parse_pixel(std::string_view text);

/// Parses a linear grey or colour, such as "0.5" or "1,0.9,0.8", or an sRGB one such as "#f0e8e0". Any other text is
/// the name of an image.
std::variant<Rgb, std::filesystem::path> parse_background(const std::string& text);

/// Parses text such as "512M", "2G" or "1.5GB". The units are powers of 1024, and a bare number counts bytes.
uint64_t parse_byte_count(std::string_view text);

/// Parses a value that the field list of `Owner` allows for the member.
template <HasFields Owner, typename Value>
Value parse_field(std::string_view text, Value Owner::* member) {
  if constexpr (std::is_enum_v<Value>) {
    return static_cast<Value>(parse_name(text, names_of(Value{})));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return std::string(text);
  } else if constexpr (std::is_same_v<Value, bool>) {
    return parse_name(text, std::array<std::string_view, 2>{"false", "true"}) == 1;
  } else {
    Range range;
    const Owner defaults;
    for_each_field(defaults, [&](const auto& field, const auto& value) {
      if (static_cast<const void*>(&value) == &(defaults.*member)) range = field.range;
    });
    if constexpr (std::is_integral_v<Value>) {
      return parse_whole_number(text, range);
    } else {
      return parse_real_number(text, range);
    }
  }
}

}  // namespace twinray
