#include "scene/io/formats/mitsuba/element.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/lowercase.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parse_number.h"
#include "scene/io/formats/mitsuba/document.h"

namespace twinray::io::mitsuba {
namespace {

constexpr auto field_sources = std::to_array<FieldSource>({{"absorption", "sigma_a"},
                                                           {"absorption", "sigma_t"},
                                                           {"absorption", "scale"},
                                                           {"amount", "weight"},
                                                           {"anisotropy", "anisotropic"},
                                                           {"anisotropy", "g"},
                                                           {"aperture", "aperture_radius"},
                                                           {"color", "base_color"},
                                                           {"diffuse_transmission", "diff_trans"},
                                                           {"fov", "focal_length"},
                                                           {"ior", "eta"},
                                                           {"ior", "int_ior"},
                                                           {"ior", "ext_ior"},
                                                           {"ior", "specular"},
                                                           {"radial_roughness", "azimuthal_roughness"},
                                                           {"roughness", "alpha"},
                                                           {"roughness", "alpha_u"},
                                                           {"roughness", "alpha_v"},
                                                           {"roughness", "longitudinal_roughness"},
                                                           {"scattering", "sigma_s"},
                                                           {"scattering", "sigma_t"},
                                                           {"scattering", "scale"},
                                                           {"shift", "principal_point_offset_x"},
                                                           {"shift", "principal_point_offset_y"},
                                                           {"specular_tint", "spec_tint"},
                                                           {"strength", "scale"},
                                                           {"strength", "sky_scale"},
                                                           {"tilt", "scale_tilt"},
                                                           {"transmission", "spec_trans"}});

}  // namespace

SourceLocation Element::location() const {
  const ptrdiff_t tag_offset = node_.offset_debug();
  return {document_->file_of(node_).source, static_cast<size_t>(max<ptrdiff_t>(tag_offset - 1, 0))};
}

bool Element::is_legacy() const { return document_->file_of(node_).is_legacy; }

std::optional<std::string> Element::attribute(const char* name) const {
  const pugi::xml_attribute found = node_.attribute(name);
  if (found.empty()) return std::nullopt;
  return document_->substitute(found.value(), location());
}

std::string Element::required_attribute(const char* name) const {
  if (auto text = attribute(name)) return *std::move(text);
  fail(fmt::format("{} needs the attribute \"{}\"", describe(), name));
}

std::string Element::file_name(const char* attribute_name) const {
  return document_->search_for(required_attribute(attribute_name), location());
}

std::filesystem::path Element::file_path(const char* attribute_name) const {
  return location().resolve(file_name(attribute_name));
}

Element Element::resolve(pugi::xml_node child) const {
  const Element element(*document_, child);
  if (element.tag() != "ref") return element;
  return {*document_, document_->find_id(element.required_attribute("id"), element.location())};
}

Element Element::take(pugi::xml_node child) const {
  const Element target = resolve(child);
  document_->read_.insert({child, target.node_});
  return target;
}

std::vector<Element> Element::children() const {
  std::vector<Element> found;
  for (const pugi::xml_node node : document_->children_of(node_)) found.push_back(take(node));
  return found;
}

std::vector<Element> Element::children(std::string_view tag) const {
  std::vector<Element> found;
  for (const pugi::xml_node node : document_->children_of(node_)) {
    if (resolve(node).tag() == tag) found.push_back(take(node));
  }
  return found;
}

std::optional<Element> Element::child(std::string_view tag) const {
  for (const pugi::xml_node node : document_->children_of(node_)) {
    if (resolve(node).tag() == tag) return take(node);
  }
  return std::nullopt;
}

std::optional<Element> Element::property(std::string_view name) const {
  std::optional<Element> found;
  for (const pugi::xml_node node : document_->children_of(node_)) {
    const Element element(*document_, node);
    if (element.attribute("name") != name) continue;
    if (found) element.fail(fmt::format("repeated property \"{}\"", name));
    found = take(node);
  }
  return found;
}

Element Element::required_property(std::string_view name) const {
  if (const auto found = property(name)) return *found;
  fail(fmt::format("{} needs the property \"{}\"", describe(), name));
}

std::vector<Element> Element::descendants_of_type(std::string_view type) const {
  std::vector<Element> found;
  std::set<Element> seen;
  for (std::vector pending{*this}; !pending.empty();) {
    const Element next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    if (next.attribute("type") == type) found.push_back(next);
    for (const pugi::xml_node node : document_->children_of(next.node_)) pending.push_back(resolve(node));
  }
  return found;
}

std::vector<double> Element::numbers(const char* attribute_name) const {
  constexpr std::string_view separators = ",: \t\r\n";
  const std::string text = required_attribute(attribute_name);
  std::vector<double> values;
  for (size_t start = text.find_first_not_of(separators); start != std::string::npos;) {
    const size_t end = text.find_first_of(separators, start);
    const std::string_view word = std::string_view(text).substr(start, end - start);
    const auto value = parse_number<float>(word);
    if (!value || !is_finite(*value)) fail(fmt::format("{}: {} is not a finite number", describe(), quote(word)));
    values.push_back(*value);
    start = text.find_first_not_of(separators, end);
  }
  return values;
}

double Element::number(const char* attribute_name) const {
  const std::vector<double> values = numbers(attribute_name);
  if (values.size() != 1) fail(fmt::format("{}: \"{}\" must be one number", describe(), attribute_name));
  return values.front();
}

DVec3 Element::triple(const char* attribute_name) const {
  const std::vector<double> values = numbers(attribute_name);
  if (values.size() == 1) return DVec3(values.front());
  if (values.size() != 3) fail(fmt::format("{}: \"{}\" must be one number or three", describe(), attribute_name));
  return {values[0], values[1], values[2]};
}

DVec3 Element::vector(double fallback) const {
  if (attribute("value")) return triple("value");
  const auto component = [&](const char* name) { return attribute(name) ? number(name) : fallback; };
  return {component("x"), component("y"), component("z")};
}

double Element::number_or(std::string_view name, double fallback) const {
  const auto found = property(name);
  return found ? found->number("value") : fallback;
}

int64_t Element::integer_or(std::string_view name, int64_t fallback, const Range& range) const {
  const auto found = property(name);
  if (!found) return fallback;
  std::string text = found->required_attribute("value");
  text.erase(text.find_last_not_of(' ') + 1).erase(0, text.find_first_not_of(' '));
  const auto value = parse_number<int64_t>(text);
  if (!value || !range.contains(static_cast<double>(*value))) {
    found->fail(fmt::format("\"{}\" must be a whole number {}", name, range.describe()));
  }
  return *value;
}

bool Element::boolean_or(std::string_view name, bool fallback) const {
  const auto found = property(name);
  if (!found) return fallback;
  const std::string text = lowercase(found->required_attribute("value"));
  if (text == "true" || text == "false") return text == "true";
  found->fail(fmt::format("\"{}\" must be true or false", name));
}

std::string Element::string_or(std::string_view name, std::string_view fallback) const {
  const auto found = property(name);
  return found ? found->required_attribute("value") : std::string(fallback);
}

size_t Element::choice_or(std::string_view name, std::string_view fallback,
                          std::initializer_list<std::string_view> names) const {
  const std::string text = string_or(name, fallback);
  const auto* found = std::ranges::find(names, lowercase(text));
  if (found == names.end()) fail(unknown_name(name, text, {names.begin(), names.end()}));
  return found - names.begin();
}

void Element::accept(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) property(name);
}

void Element::accept_at(double neutral, std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const auto found = property(name);
    if (found && (found->tag() != "float" || found->number("value") != neutral)) found->ignore();
  }
}

void Element::skip_contents() const { document_->skipped_.insert(node_); }

void Element::ignore() const {
  warn(fmt::format("{} in <{}> is ignored", describe(), node_.parent().name()));
  skip_contents();
}

std::string Element::describe() const {
  for (const char* key : {"type", "name"}) {
    if (const auto text = attribute(key)) return fmt::format("<{} {}={}>", tag(), key, quote(*text));
  }
  return fmt::format("<{}>", tag());
}

void Element::fail(const FieldProblem& problem) const {
  const auto is_given = [&](std::string_view name) { return property(name).has_value(); };
  fail(describe() + ": " + describe_problem(problem, field_sources, is_given));
}

Importer& Element::importer() const { return document_->importer_; }

void Element::corrected(const Correction& correction) const { importer().warnings().corrected(correction); }

void Element::note(const std::string& text) const { importer().note(text); }

void Element::warn(std::string_view text) const { importer().warnings().add(location(), text); }

}  // namespace twinray::io::mitsuba
