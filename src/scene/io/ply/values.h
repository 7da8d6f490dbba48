#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "scene/io/ply/header.h"
#include "scene/io/scanner.h"

// The two ways in which a PLY file's body holds its values. A double represents those of every type exactly.

namespace twinray::io::ply {

class TextValues {
 public:
  TextValues(const SourceFile& file, const Header& header) : file_(file), scanner_(file, header.body_offset) {}

  double next(Type type) {
    latest_ = scanner_.word_on_any_line();
    // Real numbers end up as floats, and going through double would round them twice.
    if (type == Type::float32 || type == Type::float64) return scanner_.to_number<float>(latest_);
    return scanner_.to_number<double>(latest_);
  }

  /// Values are not matched to lines, so this is how rows that are longer than the header says come to light.
  void require_end() {
    latest_ = scanner_.word_on_any_line();
    if (!latest_.empty()) fail("the file holds more values than its header declares");
  }

  /// Blames the latest value.
  [[noreturn]] void fail(std::string_view cause) const { file_.place_of(latest_).fail(cause); }

 private:
  const SourceFile& file_;
  Scanner scanner_;
  std::string_view latest_;
};

class BinaryValues {
 public:
  BinaryValues(const SourceFile& file, const Header& header)
      : file_(file),
        offset_(header.body_offset),
        is_swapped_((header.encoding == Encoding::big_endian) != (std::endian::native == std::endian::big)) {}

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

  /// Blames the latest value.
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
