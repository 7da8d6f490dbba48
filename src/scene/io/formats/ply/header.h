#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/io/common/source_file.h"
#include "scene/io/common/warnings.h"

namespace twinray::io::ply {

enum class Encoding : uint8_t { ascii, little_endian, big_endian };
enum class Type : uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

/// Returns the size in bytes of a value in a binary file.
size_t size_of(Type type);

struct Property {
  std::string name;
  Type type{};
  std::optional<Type> length_type;  ///< It is present only for a list.
};

/// A table of `count` rows, such as the vertices or the faces.
struct Element {
  SourceLocation location;
  std::string name;
  uint64_t count = 0;
  std::vector<Property> properties;
};

/// A parsed PLY header. The names of its elements and properties are in lower case.
struct Header {
  Encoding encoding{};
  std::vector<Element> elements;
  std::vector<std::string_view> images;  ///< The names of textures, from the comments that MeshLab writes.
  size_t body_offset = 0;
};

Header read_header(const SourceFile& file, Warnings& warnings);

/// Fails if the file is too short for the counts that it declares, so they are safe to allocate for.
void check_counts(const SourceFile& file, const Header& header);

// Our own files use these properties for the attributes that PLY has no convention for.
inline constexpr std::array second_uv_names{"u2", "v2"};
inline constexpr std::array color_names{"linear_red", "linear_green", "linear_blue", "linear_alpha"};
inline constexpr std::array tangent_names{"tangent_x", "tangent_y", "tangent_z", "tangent_sign"};

}  // namespace twinray::io::ply
