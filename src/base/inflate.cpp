#include "base/inflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include "base/error.h"

namespace twinray {

std::string inflate_stream(std::string_view compressed) {
  constexpr int zlib_or_gzip = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, zlib_or_gzip) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);

  std::string bytes;
  std::array<char, 1 << 16> piece{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    const std::string_view input = compressed.substr(stream.total_in, piece.size());
    stream.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw InputError("the compressed data are cut short");
    if (status != Z_OK && status != Z_STREAM_END) throw InputError("the compressed data are damaged");
    bytes.append(piece.data(), piece.size() - stream.avail_out);
  }
  return bytes;
}

}  // namespace twinray
