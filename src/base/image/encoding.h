#pragma once

#include <array>

#include "base/field.h"

namespace twinray {

/// The linear colour spaces that an EXR can be written in. Rendering is always in Rec. 709.
enum class ColorSpace : uint8_t { rec709, acescg, rec2020 };

constexpr std::array<std::string_view, 3> names_of(ColorSpace /*tag*/) { return {"rec709", "acescg", "rec2020"}; }

/// Only the last two are lossy.
enum class ExrCompression : uint8_t { none, rle, zips, zip, piz, dwaa, dwab };

constexpr std::array<std::string_view, 7> names_of(ExrCompression /*tag*/) {
  return {"none", "rle", "zips", "zip", "piz", "dwaa", "dwab"};
}

/// How image files store their pixels. Each format uses the members that apply to it.
struct ImageEncoding {
  ColorSpace color_space = ColorSpace::rec709;
  bool half = false;  ///< An EXR's colours have 16 bits. Its data passes keep 32.
  ExrCompression compression = ExrCompression::zip;
  uint32_t bit_depth = 8;  ///< Of a PNG or a TIFF.

  static constexpr auto fields() {
    return std::tuple{Field{"color_space", &ImageEncoding::color_space}, Field{"half", &ImageEncoding::half},
                      Field{"compression", &ImageEncoding::compression},
                      Field{"bit_depth", &ImageEncoding::bit_depth, Range{8, 16}}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (bit_depth != 8 && bit_depth != 16) return FieldProblem{"bit_depth", "must be 8 or 16"};
    return std::nullopt;
  }

  bool is_lossy() const { return compression >= ExrCompression::dwaa; }

  bool operator==(const ImageEncoding&) const = default;
};

}  // namespace twinray
