#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace twinray {

/// The guard against decompression bombs. At any point, the output may be `inflation_allowance` bytes plus
/// `inflation_ratio` times the input read so far. Real scenes and meshes expand less than 20 times, and deflate can
/// reach 1,032.
inline constexpr uint64_t inflation_allowance = uint64_t{64} << 20;
inline constexpr uint64_t inflation_ratio = 100;

/// Decompresses the zlib stream, or all the gzip members, with which the bytes start. It stops once it has `wanted`
/// bytes. Throws InputError with the cause; the caller adds the path.
std::string inflate_stream(std::string_view compressed, size_t wanted = std::numeric_limits<size_t>::max());

}  // namespace twinray
