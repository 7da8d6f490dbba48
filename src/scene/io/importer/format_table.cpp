#include "scene/io/importer/format_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/image/image_file.h"
#include "base/lowercase.h"
#include "base/read_file.h"
#include "scene/io/common/paths.h"

namespace twinray::io {

bool FormatTable::has_readable_extension(const std::filesystem::path& path) const {
  if (is_gzipped(path) && path.stem().has_extension()) return has_readable_extension(path.stem());
  static const std::vector<std::string> images = readable_image_extensions();
  constexpr std::array<std::string_view, 5> auxiliary{".bin", ".mtl", ".gz", ".serialized", ".spd"};
  const std::string extension = lowercase_extension(path);
  return std::ranges::count(rows_, extension, &Format::extension) + std::ranges::count(images, extension) +
             std::ranges::count(auxiliary, extension) >
         0;
}

const Format& FormatTable::format_of(const std::filesystem::path& path) const {
  const std::string extension = format_extension(path);
  for (const Format& format : rows_) {
    if (format.extension == extension) return format;
  }
  require_regular_file(path);
  throw InputError(fmt::format("{}: unknown format; the name of a scene must end with one of {}", path.string(),
                               fmt::join(extensions(), ", ")));
}

std::vector<std::string> FormatTable::extensions() const {
  std::vector<std::string> all;
  all.reserve(rows_.size());
  for (const Format& format : rows_) all.emplace_back(format.extension);
  return all;
}

}  // namespace twinray::io
