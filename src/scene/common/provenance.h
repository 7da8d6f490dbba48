#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "scene/common/revision.h"

namespace twinray {

/// Records where part of a scene came from, for use in saving. It has no effect on a render, so any two compare equal.
template <typename Record>
struct Provenance {
  Record record{};

  bool operator==(const Provenance& /*other*/) const { return true; }
};

/// A node's or a material's place in the tables of a LoadedFile.
struct Origin {
  Revision file;  ///< The LoadedFile's `id`.
  uint32_t index;
};

/// One Origin for each file through which the item was loaded, since a file can reference other files.
using Origins = Provenance<std::vector<Origin>>;

/// A member of a scene.json that had no effect when it was loaded, but may at another time: a texture whose image is
/// missing, or an override for another variant. Saving writes it back.
struct UnusedText {
  std::string key;
  /// The member's JSON value, split at the paths of its images: texts[0], images[0], texts[1], images[1] and so on.
  std::vector<std::string> texts{""};
  std::vector<std::filesystem::path> images;
};

struct LoadedFile;
struct FileReference;

}  // namespace twinray
