#pragma once

#include "render/flatten/flattener.h"
#include "support/scenes.h"

namespace twinray::test {

inline FlatScene flattened(const Scene& scene) {
  Flattener flattener;
  flattener.update(scene);
  return flattener.flat();
}

/// Calls change(record) for one record.
template <typename T>
void tamper(VersionedArray<T>& array, uint32_t index, auto change) {
  T record = array[index];
  change(record);
  array.write({index, 1}, [&](uint32_t /*offset*/) { return record; });
}

}  // namespace twinray::test
