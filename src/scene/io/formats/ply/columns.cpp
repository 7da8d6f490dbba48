#include "scene/io/formats/ply/columns.h"

#include <algorithm>
#include <set>

#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io::ply {
namespace {

/// The last letters of three properties that make up one attribute.
constexpr std::array<std::string_view, 4> component_endings{"012", "123", "xyz", "rgb"};

bool is_standard(std::string_view name) {
  constexpr auto names =
      std::to_array<std::string_view>({"x",  "y",  "z", "nx", "ny", "nz",  "u",     "v",    "s",     "t",
                                       "u2", "v2", "r", "g",  "b",  "red", "green", "blue", "alpha", "texnumber"});
  constexpr auto prefixes = std::to_array<std::string_view>({"texture_", "diffuse_", "linear_", "tangent_"});
  return std::ranges::count(names, name) > 0 ||
         std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

std::optional<size_t> find_column(const Element& element, Names names, Arity arity) {
  for (size_t column = 0; column < element.properties.size(); ++column) {
    const Property& property = element.properties[column];
    if (property.length_type.has_value() != (arity == Arity::list)) continue;
    if (std::ranges::find(names, property.name) != names.end()) return column;
  }
  return std::nullopt;
}

VectorColumns::VectorColumns(const Element& element, std::span<const char* const> names) {
  for (const char* name : names) {
    if (const auto column = find_column(element, {name})) columns_.push_back(*column);
  }
  if (columns_.size() != names.size()) columns_.clear();
}

ColorColumns::ColorColumns(const Element& element, const std::string& attribute)
    : columns_{find_column(element, {"red", "r", "diffuse_red"}), find_column(element, {"green", "g", "diffuse_green"}),
               find_column(element, {"blue", "b", "diffuse_blue"})} {
  if (attribute == element.name + "_color" && !columns_[0]) find_attribute(element);
  if (!columns_[0] || !columns_[1] || !columns_[2]) return;
  const Type type = element.properties[*columns_[0]].type;
  exists_ = true;
  if (type != Type::float32 && type != Type::float64) white_ = type == Type::uint16 ? 65535 : 255;
}

void ColorColumns::decode(std::span<Vec4> colors, bool are_floats_linear, Warnings& warnings) const {
  if (exists_ && is_attribute_) warnings.corrected(correction::mitsuba_attribute);
  if (!exists_ || is_attribute_ || (!white_ && are_floats_linear)) return;
  const auto is_within_unit = [](Vec4 color) { return max_component(Rgb(color)) <= 1; };
  const auto is_whole = [](Vec4 color) { return Rgb(UVec3(clamp_to_unit(Rgb(color)))) == Rgb(color); };
  const bool are_floats = white_ && (fraction_surplus_ > 0 || !std::ranges::all_of(colors, is_whole)) &&
                          std::ranges::all_of(colors, is_within_unit);
  if (are_floats) warnings.corrected(correction::vertex_colors);
  decode_colors(colors, warnings, are_floats ? 1.0f : white_);
}

void ColorColumns::find_attribute(const Element& element) {
  is_attribute_ = true;
  for (const std::string_view endings : component_endings) {
    for (size_t channel = 0; channel < 3; ++channel)
      columns_[channel] = find_column(element, {std::string("color_") + endings[channel]});
    if (!columns_[0]) continue;
    if (!columns_[1]) columns_.fill(columns_[0]);
    return;
  }
}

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
    const uint32_t channels =
        stem.size() > 1 && stem.ends_with('_') && std::ranges::any_of(component_endings, has_endings) ? 3 : 1;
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
