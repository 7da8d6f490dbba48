#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "scene/io/common/scanner.h"
#include "scene/io/formats/ply/header.h"

// TextValues and BinaryValues read a PLY file's body through the same interface. They return doubles, which represent
// the values of every type exactly.

namespace twinray::io::ply {

class TextValues {
 public:
  TextValues(const SourceFile& file, const Header& header) : file_(file), scanner_(file, header.body_offset) {
    uint64_t rows = 0;
    for (const Element& element : header.elements) rows += element.count;
    const std::string_view body = file.contents().substr(header.body_offset);
    has_line_for_each_row_ = static_cast<uint64_t>(std::ranges::count(body, '\n')) + 1 >= rows;
  }

  /// Returns the next number in double precision, even if its property is a float.
  double next_unrounded(Type /*type*/) { return scanner_.to_number<double>(latest_ = scanner_.word_on_any_line()); }

  void end_row(Warnings& warnings) {
    if (!has_line_for_each_row_ || !scanner_.has_word()) return;
    warnings.add(scanner_.location(), "values beyond those that the header declares for a row are ignored");
    scanner_.next_line();
  }

  double next(Type type) {
    latest_ = scanner_.word_on_any_line();
    // Real numbers end up as floats, and going through double would round them twice.
    if (type == Type::float32 || type == Type::float64) return scanner_.to_number<float>(latest_);
    return scanner_.to_number<double>(latest_);
  }

  /// Whether the latest value is written as a real number, whatever its property's type.
  bool has_fraction() const { return latest_.find_first_of(".,") != std::string_view::npos; }

  /// Fails if numbers follow the last row. They mean that the header's counts are wrong, and that rows have been read
  /// as those of another element.
  void require_end(Warnings& warnings) {
    latest_ = scanner_.word_on_any_line();
    if (parse_loose_number<double>(latest_)) fail("the file holds more values than its header declares");
    if (!latest_.empty()) warnings.add(file_.location_of(latest_), "text after the last row is ignored");
  }

  /// Throws InputError at the value that was read last.
  [[noreturn]] void fail(std::string_view cause) const { file_.location_of(latest_).fail(cause); }

 private:
  const SourceFile& file_;
  Scanner scanner_;
  std::string_view latest_;
  bool has_line_for_each_row_;
};

class BinaryValues {
 public:
  BinaryValues(const SourceFile& file, const Header& header)
      : file_(file),
        offset_(header.body_offset),
        is_swapped_((header.encoding == Encoding::big_endian) != (std::endian::native == std::endian::big)) {}

  double next_unrounded(Type type) { return next(type); }
  void end_row(Warnings& /*warnings*/) {}
  void require_end(Warnings& /*warnings*/) {}
  static bool has_fraction() { return false; }

  double next(Type type) {
    switch (type) {
      case Type::int8: return take<int8_t>();
      case Type::uint8: return take<uint8_t>();
      case Type::int16: return take<int16_t>();
      case Type::uint16: return take<uint16_t>();
      case Type::int32: return take<int32_t>();
      case Type::uint32: return take<uint32_t>();
      case Type::float32: return take<float>();
      case Type::float64: break;
    }
    return take<double>();
  }

  /// Throws InputError at the value that was read last.
  [[noreturn]] void fail(std::string_view cause) const { file_.fail(fmt::format("at byte {}: {}", latest_, cause)); }

 private:
  template <Number T>
  T take() {
    latest_ = offset_;
    if (file_.contents().size() - offset_ < sizeof(T)) fail("the file is cut short");
    std::array<char, sizeof(T)> bytes{};
    std::copy_n(file_.contents().data() + offset_, sizeof(T), bytes.data());
    if (is_swapped_) std::ranges::reverse(bytes);
    offset_ += sizeof(T);
    return std::bit_cast<T>(bytes);
  }

  const SourceFile& file_;
  size_t offset_;
  size_t latest_ = 0;
  bool is_swapped_;
};

}  // namespace twinray::io::ply
