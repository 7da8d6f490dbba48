#pragma once

#include <functional>
#include <memory>

#include "scene/io/importer/importer.h"

namespace twinray::io {

/// The files whose text a scene file splices into its own, as Mitsuba's <include> and pbrt's Include do. Each is read
/// once, and lives as long as this object.
class TextIncludes {
 public:
  TextIncludes(const SourceFile& first, Importer& importer);

  /// Returns an included file, and calls `parse` for it if it is new. `parse` returns how many items the file itself
  /// has, and calls this function for the files that it includes. Fails if files include each other, or if they
  /// multiply the items past the limit for nodes.
  const SourceFile& include(const std::filesystem::path& path, const SourceLocation& location,
                            const std::function<size_t(const SourceFile&)>& parse);

 private:
  struct File {
    std::unique_ptr<SourceFile> source;
    uint64_t items = 0;  ///< The count includes the items of all the files that this one includes.
  };

  Importer& importer_;
  std::map<std::filesystem::path, File> files_;
  std::vector<std::filesystem::path> open_;  ///< The files that are being parsed. Each includes the next.
};

}  // namespace twinray::io
