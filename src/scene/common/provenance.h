#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "scene/common/revision.h"

namespace twinray {

/// Where part of a scene came from. Saving uses it; it has no effect on a render, and so none on equality.
template <typename Record>
struct Provenance {
  Record record{};

  bool operator==(const Provenance& /*other*/) const { return true; }
};

/// A node's or a material's place in the tables of a LoadedFile.
struct Origin {
  Revision file;  ///< Its `id`.
  uint32_t index;
};

/// One for each file that brought it in, as files can place files.
using Origins = Provenance<std::vector<Origin>>;

/// A member of a scene.json that had no effect when it was loaded, but may at another time: a texture whose image is
/// missing, or an override for another variant. Saving writes it back.
struct UnusedText {
  std::string key;
  /// Its value is the first of the texts, and then each image's path followed by the next text.
  std::vector<std::string> texts{""};
  std::vector<std::filesystem::path> images;
};

struct LoadedFile;
struct FileReference;

}  // namespace twinray
