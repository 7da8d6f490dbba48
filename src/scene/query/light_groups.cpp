#include "scene/query/light_groups.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"

namespace twinray {

LightGroups::LightGroups(const Placements& placements)
    : names_(standard_light_groups.begin(), standard_light_groups.end()) {
  std::set<std::string_view> named;
  const auto add = [&](const auto& placed) {
    if (placed.roles.light_group != nullptr) named.insert(*placed.roles.light_group);
  };
  std::ranges::for_each(placements.shapes, add);
  std::ranges::for_each(placements.lights, add);
  for (const std::string_view name : standard_light_groups) named.erase(name);
  if (named.size() > limits::light_groups)
    throw InputError(
        fmt::format("the scene has {} light groups, over the limit of {}", named.size(), limits::light_groups));
  names_.insert(names_.end(), named.begin(), named.end());
}

uint32_t LightGroups::index_of(const Roles& roles) const {
  if (roles.light_group == nullptr) return standard_light_groups.size() - 1;
  return static_cast<uint32_t>(std::ranges::find(names_, *roles.light_group) - names_.begin());
}

std::vector<std::string> LightGroups::names_in_pass() const {
  std::vector<std::string> names = names_;
  names.emplace_back(background_light_group);
  return names;
}

}  // namespace twinray
