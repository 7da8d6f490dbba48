#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace twinray {

/// At any point, compressed data may have expanded to this many bytes, plus this many times the bytes read so far.
/// Real scenes and meshes stay below 20 times, and deflate can reach 1,032.
inline constexpr uint64_t inflation_allowance = uint64_t{64} << 20;
inline constexpr uint64_t inflation_ratio = 100;

/// The contents of the zlib stream with which the bytes start, or of all the gzip members with which they start. It
/// stops once it has `wanted` bytes. Throws InputError with the cause; the caller adds the path.
std::string inflate_stream(std::string_view compressed, size_t wanted = std::numeric_limits<size_t>::max());

}  // namespace twinray
