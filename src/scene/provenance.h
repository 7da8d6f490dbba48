#pragma once

#include <memory>
#include <vector>

#include "scene/revision.h"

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

struct LoadedFile;
struct FileReference;

}  // namespace twinray
