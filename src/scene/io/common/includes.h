#pragma once

#include <functional>
#include <memory>

#include "scene/io/importer/importer.h"

namespace twinray::io {

/// The files whose text one scene file splices into its own. Each is read once, and lives as long as this object.
class Includes {
 public:
  Includes(const SourceFile& first, Importer& importer);

  /// Calls `parse` if the file is new. That returns how many items the file itself has, and comes back here for the
  /// files that it includes. Fails if files include each other, or multiply past the limit for nodes.
  const SourceFile& include(const std::filesystem::path& path, const Place& place,
                            const std::function<size_t(const SourceFile&)>& parse);

 private:
  struct File {
    std::unique_ptr<SourceFile> source;
    uint64_t items = 0;  ///< With those of all that it includes.
  };

  Importer& importer_;
  std::map<std::filesystem::path, File> files_;
  std::vector<std::filesystem::path> open_;  ///< Each includes the next.
};

}  // namespace twinray::io
