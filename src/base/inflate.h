#pragma once

#include <string>
#include <string_view>

namespace twinray {

/// The contents of the zlib or gzip stream with which the bytes start. Throws InputError with the cause; the caller
/// adds the path.
std::string inflate_stream(std::string_view compressed);

}  // namespace twinray
