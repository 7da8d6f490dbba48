#pragma once

#include "scene/query/placement.h"

namespace twinray {

/// Numbers a scene's light groups: the standard ones, and then those that its nodes name, in sorted order.
class LightGroups {
 public:
  /// Throws InputError past the limit.
  explicit LightGroups(const Placements& placements = {});

  uint32_t size() const { return static_cast<uint32_t>(names_.size()); }
  uint32_t index_of(const Roles& roles) const;

  /// The names of the parts of the light_groups pass, whose last is the background.
  std::vector<std::string> names_in_pass() const;

 private:
  std::vector<std::string> names_;
};

}  // namespace twinray
