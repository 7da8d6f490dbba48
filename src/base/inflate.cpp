#include "base/inflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <deque>
#include "base/error.h"

namespace twinray {

std::string inflate_stream(std::string_view compressed, size_t wanted) {
  constexpr int zlib_or_gzip = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, zlib_or_gzip) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);

  constexpr size_t piece_size = 1 << 18;
  std::deque<std::string> pieces;  // One growing string would take three times its size as it moves.
  uint64_t size = 0;
  for (std::string_view rest = compressed; size < wanted;) {
    const std::string_view input = rest.substr(0, piece_size);
    if (size == pieces.size() * piece_size) pieces.emplace_back(piece_size, '\0');
    const size_t room = pieces.size() * piece_size - size;
    stream.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef*>(&pieces.back()[piece_size - room]);
    stream.avail_out = static_cast<uInt>(room);
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw InputError("the compressed data are cut short");
    if (status != Z_OK && status != Z_STREAM_END) throw InputError("the compressed data are damaged");
    rest.remove_prefix(input.size() - stream.avail_in);
    size += room - stream.avail_out;
    if (size > inflation_allowance + inflation_ratio * (compressed.size() - rest.size())) {
      throw InputError(fmt::format("the compressed data expand past the limit of {} MiB plus {} times their size",
                                   inflation_allowance >> 20, inflation_ratio));
    }
    if (status != Z_STREAM_END) continue;
    // Anything but padding after a gzip member must be another member.
    if (!compressed.starts_with("\x1f\x8b")) break;
    rest.remove_prefix(std::min(rest.find_first_not_of(std::string_view("\0\r\n", 3)), rest.size()));
    if (rest.empty()) break;
    inflateReset(&stream);
  }

  std::string bytes;
  bytes.reserve(size);
  for (; !pieces.empty(); pieces.pop_front()) bytes.append(pieces.front(), 0, size - bytes.size());
  return bytes;
}

}  // namespace twinray
