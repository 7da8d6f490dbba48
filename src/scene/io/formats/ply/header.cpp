#include "scene/io/formats/ply/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/lowercase.h"
#include "scene/io/common/scanner.h"

namespace twinray::io::ply {
namespace {

struct TypeSpelling {
  std::string_view name, sized_name;
  size_t size;
};

/// The rows are in the order of the enumeration Type.
constexpr std::array<TypeSpelling, 8> types{{{"char", "int8", 1},
                                             {"uchar", "uint8", 1},
                                             {"short", "int16", 2},
                                             {"ushort", "uint16", 2},
                                             {"int", "int32", 4},
                                             {"uint", "uint32", 4},
                                             {"float", "float32", 4},
                                             {"double", "float64", 8}}};

std::string lowered(std::string_view word) { return lowercase(std::string(word)); }

std::optional<Type> find_type(std::string_view word) {
  const std::string name = lowered(word);
  for (size_t index = 0; index < types.size(); ++index) {
    if (name == types[index].name || name == types[index].sized_name) return static_cast<Type>(index);
  }
  return std::nullopt;
}

Type to_type(const Scanner& scanner, std::string_view word) {
  if (const std::optional<Type> type = find_type(word)) return *type;
  scanner.fail_expecting("a type such as float or int", word);
}

bool names_a_type(std::string_view word) { return lowered(word) == "list" || find_type(word).has_value(); }

Encoding read_encoding(Scanner& scanner) {
  const std::string_view word = scanner.word();
  if (lowered(word) == "ascii") return Encoding::ascii;
  if (lowered(word) == "binary_little_endian") return Encoding::little_endian;
  if (lowered(word) == "binary_big_endian") return Encoding::big_endian;
  scanner.fail_expecting("ascii, binary_little_endian or binary_big_endian", word);
}

Property read_property(Scanner& scanner) {
  Property property;
  std::string_view word = scanner.word();
  if (lowered(word) == "list") {
    property.length_type = to_type(scanner, scanner.word());
    word = scanner.word();
  }
  property.type = to_type(scanner, word);
  word = scanner.word();
  if (word.empty()) scanner.fail_expecting("the property's name", word);
  property.name = lowered(word);
  return property;
}

/// Whether a line could be a comment that lost its keyword, and is neither data nor a misspelt part of the header.
bool is_free_text(std::string_view keyword, std::string_view rest) {
  constexpr std::array<std::string_view, 4> keywords{"format", "element", "property", "end_header"};
  const bool is_misspelt = keyword.size() > 4 && nearest_name(keyword, keywords) &&
                           keyword.front() == nearest_name(keyword, keywords)->front();
  return !keyword.empty() && !is_misspelt && !parse_loose_number<double>(keyword) &&
         rest.find('\0') == std::string_view::npos;
}

}  // namespace

void check_counts(const SourceFile& file, const Header& header) {
  // In text, a value takes at least a digit and a separator, which the very last may lack.
  const bool is_text = header.encoding == Encoding::ascii;
  uint64_t bytes_left = file.contents().size() - header.body_offset + (is_text ? 1 : 0);
  for (const Element& element : header.elements) {
    uint64_t shortest_row = 0;
    for (const Property& property : element.properties) {
      shortest_row += is_text ? 2 : size_of(property.length_type.value_or(property.type));
    }
    if (shortest_row != 0 && element.count > bytes_left / shortest_row) {
      element.location.fail(
          fmt::format("the file is too short to hold {} of element {}", element.count, quote(element.name)));
    }
    bytes_left -= element.count * shortest_row;
  }
}

size_t size_of(Type type) { return types[static_cast<size_t>(type)].size; }

Header read_header(const SourceFile& file, Warnings& warnings) {
  Scanner scanner(file);
  if (lowered(scanner.word_on_any_line()) != "ply")
    SourceLocation{&file}.fail("this is not a PLY file: it does not start with \"ply\"");
  const std::string_view after_magic = file.contents().substr(scanner.location().offset);
  const bool lines_end_with_cr = after_magic.starts_with('\r') && !after_magic.starts_with("\r\n");

  Header header;
  std::optional<Encoding> encoding;
  for (;;) {
    scanner.next_line();
    const std::string_view word = scanner.word_on_any_line();
    const std::string keyword = lowered(word);
    if (keyword == "end_header" && encoding) break;
    const bool is_out_of_place =
        encoding && (keyword == "format" ||
                     (keyword == "property" && header.elements.empty() && !names_a_type(Scanner(scanner).word())));
    const bool is_keyword = keyword == "comment" || keyword == "obj_info" || keyword == "element" ||
                            keyword == "format" || keyword == "property";
    if (is_out_of_place || (!is_keyword && is_free_text(keyword, Scanner(scanner).rest_of_line()))) {
      warnings.add(file.location_of(word), "lines of free text in a PLY header are ignored");
    } else if (keyword == "format") {
      encoding = read_encoding(scanner);
    } else if (keyword == "element") {
      const std::string_view name = scanner.word();
      header.elements.push_back({file.location_of(name), lowered(name), scanner.number<uint64_t>()});
    } else if (keyword == "property" && !header.elements.empty()) {
      header.elements.back().properties.push_back(read_property(scanner));
    } else if (keyword == "comment") {
      if (lowered(scanner.word()) == "texturefile" && scanner.has_word())
        header.images.push_back(scanner.rest_of_line());
    } else if (keyword != "obj_info") {
      scanner.fail_expecting(encoding ? "\"element\", its properties or \"end_header\"" : "\"format\"", word);
    }
  }
  header.encoding = *encoding;

  // Where lines end with a lone CR, an LF after the last of them is the first byte of the data.
  const size_t line_end = scanner.location().offset;
  scanner.next_line();
  header.body_offset = lines_end_with_cr ? min(line_end + 1, scanner.location().offset) : scanner.location().offset;

  return header;
}

}  // namespace twinray::io::ply
