#pragma once

#include <cstdint>

namespace twinray {

/// What saving a scene does with the files that the scene was loaded from.
enum class Assets : uint8_t {
  /// The saved scene holds their contents, or names copies of them, and so needs none of the originals.
  packed,
  /// The saved scene names them where they are, with any edits as overrides, and so follows later changes to them.
  referenced,
};

}  // namespace twinray
