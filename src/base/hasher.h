#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace twinray {

/// Computes the XXH3-64 hash of all the bytes that it is given, in order.
class Hasher {
 public:
  Hasher();

  template <typename Range>
  Hasher& add(const Range& items) {
    return add_bytes(std::as_bytes(std::span(items.data(), items.size())));
  }

  uint64_t number() const;

  /// Returns the hash as 16 hexadecimal digits.
  std::string text() const;

 private:
  Hasher& add_bytes(std::span<const std::byte> bytes);

  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

/// MurmurHash3_x86_32 with the seed 0, for the file formats that prescribe it.
uint32_t murmur_hash(std::string_view bytes);

}  // namespace twinray
