#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "scene/io/source_file.h"

namespace twinray::io::ply {

enum class Encoding : uint8_t { ascii, little_endian, big_endian };
enum class Type : uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

/// In bytes, in a binary file.
size_t size_of(Type type);

struct Property {
  std::string_view name;
  Type type{};
  std::optional<Type> length_type;  ///< Present for a list.
};

/// A table of `count` rows.
struct Element {
  std::string_view name;
  uint64_t count = 0;
  std::vector<Property> properties;
};

/// Its names are pieces of the file.
struct Header {
  Encoding encoding{};
  std::vector<Element> elements;
  std::vector<std::string_view> images;  ///< From comments, as MeshLab writes them.
  size_t body_offset = 0;
};

/// Fails if the file is too short for the counts that it declares, so they are safe to allocate for.
Header read_header(const SourceFile& file);

// The properties in which our own files keep what PLY has no custom for.
inline constexpr std::array second_uv_names{"u2", "v2"};
inline constexpr std::array color_names{"linear_red", "linear_green", "linear_blue", "linear_alpha"};
inline constexpr std::array tangent_names{"tangent_x", "tangent_y", "tangent_z", "tangent_sign"};

}  // namespace twinray::io::ply
