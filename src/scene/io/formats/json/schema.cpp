#include "scene/io/formats/json/schema.h"

#include "scene/common/keyframes.h"
#include "scene/graph/selection.h"
#include "scene/io/formats/json/field_text.h"
#include "scene/io/formats/json/reader.h"

namespace twinray::io {
namespace json {
namespace {

using Members = std::vector<std::pair<std::string_view, std::string>>;

std::string text_of(const Members& members, Layout layout = Layout::joined) {
  ObjectText object;
  for (const auto& [key, value] : members) object.add(key, value);
  return object.text(layout);
}

std::string typed(std::string_view type, Members more = {}) {
  more.emplace(more.begin(), "type", string_text(type));
  return text_of(more);
}

std::string reference(std::string_view name) {
  return text_of({{"$ref", string_text("#/definitions/" + std::string(name))}});
}
std::string either(const std::vector<std::string>& schemas) { return text_of({{"anyOf", list_text(schemas)}}); }
std::string list_of(const std::string& item) { return typed("array", {{"items", item}}); }
std::string table_of(const std::string& value) { return typed("object", {{"additionalProperties", value}}); }

std::string tuple_of(int size, const std::string& item) {
  return typed("array", {{"items", item}, {"minItems", value_text(size)}, {"maxItems", value_text(size)}});
}

std::string object_with(const Members& properties, const std::vector<std::string>& required = {}) {
  Members members{{"additionalProperties", "false"}, {"properties", text_of(properties, Layout::stacked)}};
  if (!required.empty()) members.emplace_back("required", list_text(required));
  return typed("object", members);
}

std::string number_in(const Range& range, std::string_view type = "number") {
  Members limits;
  if (range.lowest > Range().lowest)
    limits.emplace_back(range.excludes_ends ? "exclusiveMinimum" : "minimum", value_text(range.lowest));
  if (range.highest < Range().highest)
    limits.emplace_back(range.excludes_ends ? "exclusiveMaximum" : "maximum", value_text(range.highest));
  return typed(type, limits);
}

template <HasFields Owner>
Members properties_of(Members more = {});

/// Returns the schema of a field. `value` is passed only for its type.
template <typename Value>
std::string schema_of(const auto& field, const Value& /*value*/) {
  if constexpr (is_optional<Value>) {
    return schema_of(field, typename Value::value_type{});
  } else if constexpr (requires(Value parameter) { parameter.texture; }) {
    const std::string plain = schema_of(field, Value().value);
    return either({plain, reference(std::is_same_v<Value, Textured<Rgb>> ? "color_texture" : "number_texture")});
  } else if constexpr (std::is_same_v<Value, Texture>) {
    return reference("map");
  } else if constexpr (std::is_same_v<Value, Grid>) {
    return reference("grid");
  } else if constexpr (HasFields<Value>) {
    return object_with(properties_of<Value>());
  } else if constexpr (std::is_same_v<Value, SharedImage> || std::is_same_v<Value, MaterialId> ||
                       std::is_same_v<Value, std::string>) {
    return typed("string");
  } else if constexpr (is_list<Value>) {
    return list_of(schema_of(field, typename Value::value_type{}));
  } else if constexpr (std::is_enum_v<Value>) {
    std::vector<std::string> names;
    for (const std::string_view name : names_of(Value{})) names.push_back(string_text(name));
    return text_of({{"enum", list_text(names, Layout::filled)}});
  } else if constexpr (is_float_list<Value>) {
    return list_of(number_in(field.range));
  } else if constexpr (std::is_same_v<Value, bool>) {
    return typed("boolean");
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return number_in(field.range, std::is_integral_v<Value> ? "integer" : "number");
  } else {
    const std::string vector = tuple_of(Value::length(), number_in(field.range));
    const bool may_be_one_number = field.quantity == Quantity::color || field.quantity == Quantity::size;
    return may_be_one_number ? either({vector, number_in(field.range)}) : vector;
  }
}

template <HasFields Owner>
Members properties_of(Members more) {
  const Owner defaults{};
  Members properties;
  for_each_field(defaults, [&](const auto& field, const auto& value) {
    std::string schema = schema_of(field, value);
    const std::string default_text = field_text(value, field.quantity, {});
    if (default_text != "null") schema.insert(schema.size() - 1, ", \"default\": " + default_text);
    properties.emplace_back(field.name, schema);
  });
  properties.insert(properties.end(), more.begin(), more.end());
  return properties;
}

/// Returns an object schema for each alternative that has a field list. The first alternative is the default, and so
/// needs no "type".
template <typename... Kinds>
std::vector<std::string> kinds_of(const std::variant<Kinds...>& /*tag*/, const Members& common = {}) {
  std::vector<std::string> kinds;
  const auto add = [&]<typename Kind>(std::type_identity<Kind> /*tag*/) {
    if constexpr (HasFields<Kind>) {
      Members properties = properties_of<Kind>(common);
      properties.emplace(properties.begin(), "type", text_of({{"const", string_text(Kind::type)}}));
      kinds.push_back(kinds.empty() ? object_with(properties) : object_with(properties, {string_text("type")}));
    }
  };
  (add(std::type_identity<Kinds>()), ...);
  return kinds;
}

template <HasFields Parameters>
std::string keyframes_of() {
  const Field interpolation{"interpolation", &Keyframe::interpolation};
  Members properties{{"time", typed("number")}, {interpolation.name, schema_of(interpolation, Interpolation{})}};
  const Parameters parameters;
  for_each_field(parameters, [&]<typename Value>(const auto& field, const Value& value) {
    if constexpr (Keyable<Value>) properties.emplace_back(field.name, schema_of(field, value));
  });
  return list_of(object_with(properties, {string_text("time")}));
}

std::string mesh_with(Members properties, std::vector<std::string> required = {}) {
  properties.insert(properties.end(), {{"positions", list_of(tuple_of(3, typed("number")))},
                                       {"indices", list_of(list_of(number_in(non_negative, "integer")))}});
  properties.insert(properties.end(), {{"polygons", list_of(number_in({3}, "integer"))},
                                       {"creases", list_of(tuple_of(3, typed("number")))},
                                       {"attributes", table_of(typed("array"))},
                                       {"face_attributes", table_of(typed("array"))}});
  const MeshData none;
  for_each_attribute(none, [&]<typename Vector>(const char* name, const std::vector<Vector>& /*array*/) {
    properties.emplace_back(name, list_of(tuple_of(Vector::length(), typed("number"))));
  });
  required.insert(required.end(), {string_text("positions"), string_text("indices")});
  return object_with(properties, required);
}

std::string curves() {
  const std::string number = typed("number");
  return object_with({{"type", text_of({{"const", string_text("curves")}})},
                      {"basis", schema_of(Field{"basis", &Strands::basis}, CurveBasis{})},
                      {"points", list_of(tuple_of(3, number))},
                      {"radii", either({list_of(number), number})},
                      {"counts", list_of(number_in({1}, "integer"))},
                      {"uvs", list_of(tuple_of(2, number))},
                      {"second_uvs", list_of(tuple_of(2, number))},
                      {"colors", list_of(tuple_of(4, number))},
                      {"attributes", table_of(typed("array"))}},
                     {string_text("type"), string_text("points"), string_text("radii")});
}

Members definitions() {
  const std::string text = typed("string");
  const std::string name = reference("name");
  const std::string choice = either({text, number_in(non_negative, "integer")});
  const std::string number = typed("number");

  std::vector<std::string> shapes = kinds_of(Shape());
  shapes.insert(shapes.end(), {mesh_with({{"type", text_of({{"const", string_text("mesh")}})}}, {string_text("type")}),
                               curves(), text});
  const Members node = properties_of<Pose>(properties_of<NodeRoles>(properties_of<Subdivision>(
      {{"name", name},
       {"matrix", tuple_of(4, tuple_of(4, number))},
       {"keyframes", keyframes_of<Pose>()},
       {"visible", typed("boolean")},
       {"doubled", typed("boolean")},
       {"dynamic", typed("boolean")},
       {"class", number_in(limits::classes, "integer")},
       {"model_part", typed("boolean")},
       {"shape", reference("shape")},
       {"light", reference("light")},
       {"material", text},
       {"instance", text},
       {"file", text},
       {"materials", table_of(text)},
       {"scene", choice},
       {"variant", choice},
       {"animation", choice},
       {"time", number},
       {"up", schema_of(Field{"up", &Selection::up}, UpAxis{})},
       {"fit", number_in(limits::lengths, "number")},
       {"lights", typed("boolean")},
       {"two_sided", typed("boolean")},
       {"defines", table_of(text)},
       {"overrides", object_with({{"materials", table_of(typed("object"))},
                                  {"nodes", table_of(either({typed("object"), typed("null")}))}})},
       {"children", reference("nodes")}})));
  Members common = properties_of<Material>({{"name", name}});
  return {{"name", either({text, list_of(choice)})},
          {"camera", object_with(properties_of<Camera>({{"name", name},
                                                        {"keyframes", keyframes_of<Camera>()},
                                                        {"fx", number},
                                                        {"fy", number},
                                                        {"cx", number},
                                                        {"cy", number},
                                                        {"camera_to_world", tuple_of(4, tuple_of(4, number))},
                                                        {"follows", name},
                                                        {"followed_origin", tuple_of(3, number)}}))},
          {"grid", either({text, object_with(properties_of<Pose>({{"file", text},
                                                                  {"name", name},
                                                                  {"matrix", tuple_of(4, tuple_of(4, number))},
                                                                  {"filter", schema_of(Field{"filter", &Grid::filter},
                                                                                       TexelFilter{})}}),
                                             {string_text("file")})})},
          {"map", object_with(properties_of<Texture>())},
          {"number_texture", object_with(properties_of<Texture>({{"factor", number}}))},
          {"color_texture", object_with(properties_of<Texture>({{"factor", either({tuple_of(3, number), number})}}))},
          {"material", either(kinds_of(BsdfParams(), common))},
          {"light", either(kinds_of(Light()))},
          {"shape", either(shapes)},
          {"mesh", either({mesh_with({}), curves(), object_with({{"file", text}}, {string_text("file")})})},
          {"node", object_with(node)},
          {"nodes", list_of(either({reference("node"), text}))}};
}

}  // namespace
}  // namespace json

std::string scene_schema() {
  using namespace json;  // NOLINT(google-build-using-namespace)
  const Members top{{"$schema", typed("string")},
                    {"version", number_in({1, newest_version}, "integer")},
                    {"time", typed("number")},
                    {"camera", either({reference("camera"), typed("string")})},
                    {"cameras", table_of(reference("camera"))},
                    {"render", object_with(properties_of<RenderSettings>())},
                    {"display", object_with(properties_of<Display>())},
                    {"output", object_with(properties_of<Output>())},
                    {"background", object_with(properties_of<Background>())},
                    {"environment", object_with(properties_of<Environment>())},
                    {"materials", table_of(reference("material"))},
                    {"meshes", table_of(reference("mesh"))},
                    {"prototypes", table_of(reference("node"))},
                    {"root", reference("node")},
                    {"nodes", reference("nodes")}};
  return text_of({{"$schema", string_text("http://json-schema.org/draft-07/schema#")},
                  {"title", string_text("Twinray scene")},
                  {"type", string_text("object")},
                  {"allowComments", "true"},
                  {"allowTrailingCommas", "true"},
                  {"additionalProperties", "false"},
                  {"properties", text_of(top, Layout::stacked)},
                  {"definitions", text_of(definitions(), Layout::stacked)}},
                 Layout::stacked) +
         '\n';
}

}  // namespace twinray::io
