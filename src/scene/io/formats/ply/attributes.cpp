#include "scene/io/formats/ply/attributes.h"

#include <algorithm>
#include <set>

namespace twinray::io::ply {
namespace {

bool is_standard(std::string_view name) {
  constexpr auto names =
      std::to_array<std::string_view>({"x",  "y",  "z", "nx", "ny", "nz",  "u",     "v",    "s",     "t",
                                       "u2", "v2", "r", "g",  "b",  "red", "green", "blue", "alpha", "texnumber"});
  constexpr auto prefixes = std::to_array<std::string_view>({"texture_", "diffuse_", "linear_", "tangent_"});
  return std::ranges::count(names, name) > 0 ||
         std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

AttributeColumns::AttributeColumns(const Element& element) {
  const std::vector<Property>& properties = element.properties;
  std::set<std::string> taken;
  for (size_t column = 0; column < properties.size(); ++column) {
    std::string name = properties[column].name;
    if (properties[column].length_type || is_standard(name)) continue;
    const std::string stem = name.substr(0, name.size() - 1);
    const auto has_endings = [&](std::string_view endings) {
      const auto is_at = [&](size_t offset) {
        return !properties[column + offset].length_type && properties[column + offset].name == stem + endings[offset];
      };
      return column + 2 < properties.size() && is_at(0) && is_at(1) && is_at(2);
    };
    const uint32_t channels = stem.size() > 1 && stem.ends_with('_') &&
                                      std::ranges::any_of(std::array{"012", "123", "xyz", "rgb"}, has_endings)
                                  ? 3
                                  : 1;
    if (channels == 3 || (name.size() > 2 && name.ends_with("_0") && !name.starts_with(attribute_prefix)))
      name.resize(name.size() - 2);
    if (name.starts_with(attribute_prefix) && name != attribute_prefix) name.erase(0, attribute_prefix.size());
    std::ranges::replace_if(
        name, [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); }, '_');
    if (taken.insert(name).second) {
      attributes_.push_back({name, element.name != "vertex", channels});
      for (uint32_t channel = 0; channel < channels; ++channel) columns_.push_back(column + channel);
    }
    column += channels - 1;
  }
}

void AttributeColumns::append(std::span<const float> row) {
  const size_t* column = columns_.data();
  for (NamedAttribute& attribute : attributes_) {
    for (uint32_t channel = 0; channel < attribute.channels; ++channel) attribute.values.push_back(row[*column++]);
  }
}

void AttributeColumns::move_to(std::vector<NamedAttribute>& attributes) {
  for (NamedAttribute& attribute : attributes_) {
    if (!attribute.values.empty()) attributes.push_back(std::move(attribute));
  }
}

}  // namespace twinray::io::ply
