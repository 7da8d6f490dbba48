#include "scene/io/formats/stl/reader.h"

#include <fmt/format.h>

#include <unordered_map>

#include "base/lowercase.h"
#include "scene/io/common/bytes.h"
#include "scene/io/common/scanner.h"

namespace twinray::io {
namespace {

constexpr size_t stl_header_size = 80;
constexpr size_t stl_facet_size = 50;

/// Adds corners to a mesh, and gives those in one place one position.
class WeldedCorners {
 public:
  WeldedCorners(PolygonMesh& mesh, DVec3 origin) : mesh_(mesh), origin_(origin) {}

  void add(DVec3 corner) {
    const Vec3 position = Vec3(corner - origin_) + 0.0f;
    const auto [entry, is_new] =
        indices_.try_emplace(std::bit_cast<Key>(position), static_cast<uint32_t>(mesh_.positions.size()));
    if (is_new) mesh_.positions.push_back(position);
    mesh_.corners.push_back({entry->second});
  }

 private:
  using Key = std::array<uint32_t, 3>;

  struct Hash {
    size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char*>(key.data()), sizeof key});
    }
  };

  PolygonMesh& mesh_;
  DVec3 origin_;
  std::unordered_map<Key, uint32_t, Hash> indices_;
};

/// A binary file's header may begin with "solid" too, so the size and the kind of bytes decide.
bool is_binary_stl(std::string_view bytes) {
  const bool has_zeros = bytes.substr(0, 4096).find('\0') < bytes.find_last_not_of('\0');
  return count_binary_stl(bytes) > 0 || has_zeros;
}

/// Decodes the colours of 5 bits a channel that two programs keep in a facet's spare bytes. Materialise marks its files
/// with "COLOR=", puts red first, and clears the top bit for a facet's own colour. VisCAM sets that, and puts blue
/// first.
class FacetColors {
 public:
  explicit FacetColors(std::string_view header) {
    const size_t mark = header.find("COLOR=");
    is_materialise_ = mark != std::string_view::npos && mark + 10 <= header.size();
    for (int channel = 0; is_materialise_ && channel < 3; ++channel)
      fallback_[channel] = static_cast<float>(static_cast<uint8_t>(header[mark + 6 + channel])) / 255;
  }

  void add(uint16_t bits) {
    const bool is_own = (bits >> 15 == 0) == is_materialise_ && (bits & 0x7fff) != 0;
    const Rgb low_first = Rgb(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0f;
    colors_.emplace_back(!is_own           ? fallback_
                         : is_materialise_ ? low_first
                                           : Rgb(low_first.z, low_first.y, low_first.x),
                         1);
    has_any_ = has_any_ || is_own || is_materialise_;
  }

  std::vector<Vec4> take(Warnings& warnings) {
    if (!has_any_) return {};
    decode_colors(colors_, warnings, 1);
    return std::move(colors_);
  }

 private:
  bool is_materialise_, has_any_ = false;
  Rgb fallback_{0.9f};
  std::vector<Vec4> colors_;
};

PolygonMesh read_binary_stl(const SourceFile& file, Warnings& warnings, DVec3 origin) {
  ByteReader bytes(file.contents());
  FacetColors colors(bytes.take_bytes(stl_header_size));
  uint64_t count = bytes.take<uint32_t>();
  const uint64_t present = bytes.rest().size() / stl_facet_size;
  if (count > present)
    throw InputError(fmt::format("the file is cut short: it declares {} triangles, but holds {}", count, present));
  if (count == 0) count = present;  // Programs that stream their output leave the count at 0.
  if (count < present) warnings.add(file.path().string(), "data after the declared triangles are ignored");

  PolygonMesh mesh;
  WeldedCorners corners(mesh, origin);
  mesh.face_sizes.assign(count, 3);
  for (uint64_t facet = 0; facet < count; ++facet) {
    bytes.take<Vec3>();
    for (int corner = 0; corner < 3; ++corner) corners.add(bytes.take<Vec3>());
    colors.add(bytes.take<uint16_t>());
  }
  mesh.face_colors = colors.take(warnings);
  return mesh;
}

/// A whole file may be on one line, so the name ends where the first facet begins.
std::string read_solid_name(Scanner& scanner) {
  std::string name;
  for (Scanner ahead = scanner; ahead.has_word(); scanner = ahead) {
    const std::string_view part = ahead.word();
    if (lowercase(std::string(part)) == "facet" && lowercase(std::string(Scanner(ahead).word())) == "normal") break;
    name.append(name.empty() ? "" : " ").append(part);
  }
  return name;
}

/// Whether the rest of a line is a further solid, and not just a name that has that word in it.
bool begins_solid(Scanner line) {
  return lowercase(std::string(line.word())) == "solid" &&
         lowercase(std::string(line.rest_of_line().substr(0, 256))).find("facet") != std::string::npos;
}

PolygonMesh read_text_stl(const SourceFile& file, Warnings& warnings, DVec3 origin) {
  PolygonMesh mesh{.parts = {}};
  WeldedCorners corners(mesh, origin);
  Scanner scanner(file);
  uint32_t size = 0;
  for (std::string_view word = scanner.word_on_any_line(); !word.empty(); word = scanner.word_on_any_line()) {
    const std::string keyword = lowercase(std::string(word));
    if (keyword == "solid") {
      mesh.parts.push_back({read_solid_name(scanner)});
    } else if (mesh.parts.empty()) {
      scanner.fail_expecting("\"solid\"", word);
    } else if (keyword == "vertex") {
      corners.add({scanner.number<double>(), scanner.number<double>(), scanner.number<double>()});
      ++size;
    } else if (keyword == "endloop" || keyword == "endfacet") {
      if (size >= 3) {
        mesh.face_sizes.push_back(size);
        mesh.face_parts.push_back(static_cast<uint32_t>(mesh.parts.size() - 1));
      } else if (size > 0) {
        warnings.add(file.location_of(word), "facets with fewer than 3 corners are ignored");
        mesh.corners.resize(mesh.corners.size() - size);
      }
      size = 0;
    } else if (keyword == "normal") {
      while (scanner.number_if_any()) {
      }
    } else if (keyword == "endsolid") {
      for (Scanner ahead = scanner; ahead.has_word() && !begins_solid(ahead); scanner = ahead) ahead.word();
    } else if (keyword == "end" || keyword == "color") {
      scanner.next_line();
    } else if (keyword != "facet" && keyword != "outer" && keyword != "loop") {
      scanner.fail_expecting("a keyword of STL", word);
    }
  }
  if (size > 0) scanner.location().fail("the file is cut short, in the middle of a facet");
  if (mesh.parts.empty()) mesh.parts.emplace_back();
  return mesh;
}

}  // namespace

uint64_t count_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header_size + 4) return 0;
  const uint64_t count = ByteReader(bytes.substr(stl_header_size)).take<uint32_t>();
  return bytes.size() == stl_header_size + 4 + count * stl_facet_size ? count : 0;
}

PolygonMesh read_stl(const SourceFile& file, Warnings& warnings, DVec3 origin) {
  if (!is_binary_stl(file.contents())) return read_text_stl(file, warnings, origin);
  return file.with_error_context([&] { return read_binary_stl(file, warnings, origin); });
}

}  // namespace twinray::io
