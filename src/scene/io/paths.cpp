#include "scene/io/paths.h"

#include <utf8proc.h>

#include <algorithm>
#include <memory>

#include "base/lowercase.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

bool is_absent(const fs::path& path) {
  std::error_code ignored;  // Reading the file reports it.
  return status(path, ignored).type() == fs::file_type::not_found;
}

/// The same for names that Windows or macOS would take for one. A name that is not UTF-8 has only its ASCII folded.
std::string folded(const fs::path& name) {
  utf8proc_uint8_t* mapped = nullptr;
  utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(name.c_str()), std::ssize(name.native()), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));  // NOLINT(*EnumCastOutOfRange): flags
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> text(mapped, &std::free);
  return text ? reinterpret_cast<const char*>(text.get()) : lowercase(name);
}

std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  if (!is_absent(folder / name)) return folder / name;
  const std::string wanted = folded(name);
  std::optional<fs::path> found;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    const fs::path candidate = folder / entry.path().filename();
    if (folded(candidate.filename()) == wanted && (!found || candidate < *found)) found = candidate;
  }
  return found;
}

}  // namespace

fs::path identity_of(const fs::path& path) {
  std::error_code error;  // Reading the file reports it.
  fs::path identity = canonical(path, error);
  return error ? path : identity;
}

bool is_url(std::string_view name) {
  const size_t colon = name.find("://");
  return colon != std::string_view::npos && colon > 1 && name.find_first_of("/\\") > colon;  // One letter is a drive.
}

bool is_gzipped(const fs::path& path) { return lowercase_extension(path) == ".gz"; }

std::optional<fs::path> find_in_any_case(const fs::path& path) {
  if (!is_absent(path)) return path;
  std::optional<fs::path> found = fs::path();
  for (const fs::path& part : path) {
    if (found) found = find_entry(*found, part);
  }
  return found;
}

}  // namespace twinray::io
