#pragma once

#include <bit>
#include <cstring>
#include <string_view>

#include "base/error.h"

namespace twinray::io {

/// Reads little-endian values from the front of a byte string. Reading past its end throws InputError, to which the
/// caller adds the file's path.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  /// Returns the next `count` items of `size` bytes each.
  std::string_view take_bytes(uint64_t count, size_t size = 1) {
    if (count > rest_.size() / size) throw InputError("the file is cut short");
    const std::string_view taken = rest_.substr(0, count * size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename Value>
  Value take() {
    static_assert(std::endian::native == std::endian::little);
    Value value;
    const std::string_view bytes = take_bytes(sizeof value);
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

 private:
  std::string_view rest_;
};

}  // namespace twinray::io
