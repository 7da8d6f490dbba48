#include "scene/io/common/paths.h"

#include <utf8proc.h>

#include <memory>

#include "base/lowercase.h"

namespace twinray::io {
namespace fs = std::filesystem;

std::string folded_name(const fs::path& name) {
  utf8proc_uint8_t* mapped = nullptr;
  utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(name.c_str()), std::ssize(name.native()), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));  // NOLINT(*EnumCastOutOfRange): flags
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> text(mapped, &std::free);
  return text ? reinterpret_cast<const char*>(text.get()) : lowercase(name);
}

fs::path absolute_path_of(const fs::path& path) {
  std::error_code ignored;
  return identity_of(absolute(path, ignored).parent_path()) / path.filename();
}

fs::path identity_of(const fs::path& path) {
  std::error_code error;  // Reading the file will report any error.
  fs::path identity = canonical(path, error);
  return error ? path : identity;
}

bool is_url(std::string_view name) {
  const size_t colon = name.find("://");
  return colon != std::string_view::npos && colon > 1 && name.find_first_of("/\\") > colon;  // One letter is a drive.
}

bool is_gzipped(const fs::path& path) { return lowercase_extension(path) == ".gz"; }

std::string format_extension(const fs::path& path) {
  return lowercase_extension(is_gzipped(path) ? path.stem() : path);
}

}  // namespace twinray::io
