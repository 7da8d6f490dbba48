#include "render/tables/albedo_table.h"

#include <vector>

#include "embedded/albedos.h"

namespace twinray {

std::span<const Vec2> albedo_table() {
  static const std::vector<Vec2> table = [] {
    std::vector<Vec2> aligned(embedded::albedos.size() / sizeof(Vec2));
    embedded::albedos.copy(reinterpret_cast<char*>(aligned.data()), embedded::albedos.size());
    return aligned;
  }();
  return table;
}

}  // namespace twinray
