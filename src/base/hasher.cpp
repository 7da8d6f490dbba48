#include "base/hasher.h"

#include <fmt/format.h>
#include <murmurhash.h>
#include <xxhash.h>

namespace twinray {

Hasher::Hasher() : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

Hasher& Hasher::add_bytes(std::span<const std::byte> bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

uint64_t Hasher::number() const { return XXH3_64bits_digest(state_.get()); }

std::string Hasher::text() const { return fmt::format("{:016x}", number()); }

uint32_t murmur_hash(std::string_view bytes) {
  uint32_t hash = 0;
  lmmh_x86_32(bytes.data(), static_cast<unsigned>(bytes.size()), 0, &hash);
  return hash;
}

}  // namespace twinray
