#pragma once

#include <algorithm>

#include "app/viewer/edit/alternatives.h"
#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/fields/field_help.h"
#include "scene/graph/scene.h"

// Controls for any type that has a field list (see base/field.h). A new material, light or setting needs nothing here,
// and a new type of value needs one more edit_value(). Each control fills the next item's width and returns whether it
// changed the value.

namespace twinray::viewer {

struct UiContext;

struct FieldStyle {
  Range range{};
  Quantity quantity = Quantity::plain;
  UiContext* ui = nullptr;  ///< It is needed for values that refer to an image or a material.
  FieldHelp help{};
};

/// Shows the label, and leaves the rest of the row for the next control.
void begin_row(std::string_view label, std::string_view help = {});

/// Draws a row that only shows some text.
void text_row(std::string_view label, std::string_view words);

/// Draws a small button at the end of a row. The control before it must leave side_button_room() free,
/// as it does after leave_room_for_side_button().
bool side_button(std::string_view symbol, std::string_view purpose, bool is_highlighted = false);
float side_button_room();
void leave_room_for_side_button();

/// Draws a drop-down list of the scene's materials, whose first item is `none`. While no material is chosen it shows
/// `fallback`. Returns whether the choice has changed.
bool choose_material(const char* id, UiContext& ui, std::optional<MaterialId>& material, const std::string& none,
                     const std::string& fallback);

/// Draws the rows of one of the scene's materials, and applies their edits to the document.
void draw_material_fields(UiContext& ui, MaterialId id);

/// Draws a thumbnail, or an empty square if there is none yet.
void paint_thumbnail(UiContext& ui, const std::shared_ptr<const Texels>& thumbnail, const Rectangle& area);

/// The name of the field that the user changed, if any.
using ChangedField = std::optional<std::string_view>;

/// Says by its name whether a field gets a row. An empty one shows them all.
using FieldFilter = std::function<bool(std::string_view)>;

template <HasFields Owner>
ChangedField edit_fields(Owner& object, UiContext* ui = nullptr, const FieldFilter& is_shown = {},
                         std::string_view parent = {});

/// Gives the title of the folded group that a field is in, or an empty one for one of the main fields.
using GroupOf = std::function<std::string_view(std::string_view)>;

/// Draws the main fields of some objects, and then the others in folded groups. The group "-" is left out.
template <typename... Owners>
ChangedField edit_in_groups(const GroupOf& group_of, UiContext* ui, Owners&... objects);

/// Draws the rows of an object that is the value of a field.
template <HasFields Owner>
bool edit_members(Owner& object, const FieldStyle& style) {
  return edit_fields(object, style.ui, {}, style.help.name).has_value();
}

bool edit_members(Texture& texture, const FieldStyle& style);
bool edit_members(Medium& medium, const FieldStyle& style);

/// Draws rows indented, beside a line that shows where they end. Returns what `edit_rows` does.
bool indented(const std::function<bool()>& edit_rows);

template <HasFields Owner>
bool edit_nested(Owner& object, const FieldStyle& style) {
  return indented([&] { return edit_members(object, style); });
}

/// Draws the rows of a mesh that is made of curves. An edit replaces the mesh.
ChangedField edit_curves(UiContext& ui, SharedMesh& mesh);

/// Draws the rows of the creases of a shape that can have them. An edit replaces its mesh.
ChangedField edit_creases(UiContext& ui, Shape& shape);

bool edit_value(bool& value, const FieldStyle& style);
bool edit_value(uint32_t& value, const FieldStyle& style);
bool edit_value(float& value, const FieldStyle& style);
bool edit_value(Vec2& value, const FieldStyle& style);
bool edit_value(Vec3& value, const FieldStyle& style);
bool edit_value(Distortion& value, const FieldStyle& style);
bool edit_value(std::string& value, const FieldStyle& style);
bool edit_value(SharedImage& image, const FieldStyle& style);
bool edit_value(Grid& grid, const FieldStyle& style);
bool edit_value(std::vector<RampStop>& stops, const FieldStyle& style);
bool edit_value(std::optional<MaterialId>& material, const FieldStyle& style);

template <typename Enum>
  requires std::is_enum_v<Enum>
bool edit_value(Enum& value, const FieldStyle& /*style*/) {
  const auto names = names_of(value);
  const auto label_of = [&](size_t index) { return display_name(names[index]); };
  const auto index = static_cast<size_t>(value);
  const size_t chosen = drop_down("value", label_of(index), names.size(), label_of, index).value_or(index);
  value = static_cast<Enum>(chosen);
  return chosen != index;
}

/// Draws a check box for whether the object is there, and if it is its rows.
template <typename Optional>
bool edit_optional_object(Optional& object, const FieldStyle& style) {
  if (bool is_there = object.has_value(); edit_value(is_there, style)) {
    object = is_there ? Optional(typename Optional::value_type{}) : Optional();
    return true;
  }
  return object && edit_nested(*object, style);
}

template <typename Value>
bool edit_value(std::optional<Value>& value, const FieldStyle& style) {
  if constexpr (HasFields<Value>) {
    return edit_optional_object(value, style);
  } else if (value) {
    leave_room_for_side_button();
    const bool has_changed = edit_value(*value, style);
    if (!side_button(icon::remove, "Set it to: " + std::string(style.help.absent))) return has_changed;
    value.reset();
    return true;
  } else {
    if (!button(style.help.absent, false, ImGui::CalcItemWidth())) return false;
    value.emplace();
    const auto first =
        static_cast<float>(clamp<double>(style.help.first_value, style.range.lowest, style.range.highest));
    if constexpr (Number<Value>) value = static_cast<Value>(first);
    if constexpr (std::is_same_v<Value, Vec3>) {
      if (style.quantity == Quantity::color || style.quantity == Quantity::size) value = Vec3(first);
    }
    return true;
  }
}

template <typename Value>
bool edit_value(Boxed<Value>& value, const FieldStyle& style) {
  return edit_optional_object(value, style);
}

/// Edits a parameter that may have a texture. The value multiplies the texture, so a value of zero is raised
/// when it gets a texture, and a colour becomes white when its texture gets colours of its own.
template <typename Value>
bool edit_value(Textured<Value>& parameter, const FieldStyle& style) {
  leave_room_for_side_button();
  const bool has_changed = edit_value(parameter.value, style);
  const bool has_texture = parameter.texture.has_value();
  if (side_button(icon::image, has_texture ? "Remove the texture" : "Multiply by a texture", has_texture)) {
    parameter.texture = has_texture ? std::nullopt : std::optional(Texture{});
    if (parameter.texture && parameter.value == Value(0)) parameter.value = Value(style.help.first_value);
    return true;
  }
  if (!has_texture) return has_changed;
  const auto has_colors = [](const Texture& texture) { return texture.image || texture.ramp || texture.mix; };
  const bool had_colors = has_colors(*parameter.texture);
  if (!edit_nested(*parameter.texture, style)) return has_changed;
  const bool is_reflectance = style.quantity == Quantity::color && style.range.highest <= 1;
  if (!had_colors && has_colors(*parameter.texture) && is_reflectance) parameter.value = Value(1);
  return true;
}

template <typename Value>
bool edit_row(std::string_view label, Value& value, const FieldStyle& style = {}) {
  ImGui::PushID(std::string(label).c_str());
  begin_row(label, style.help.tooltip);
  const bool has_changed = edit_value(value, style);
  ImGui::PopID();
  return has_changed;
}

/// Draws a button that removes an animation, if there is one. Returns whether it was removed.
template <typename Value>
bool edit_animation(SharedAnimation<Value>& animation) {
  if (!animation) return false;
  begin_row("Animation");
  if (!button("Remove", false, ImGui::CalcItemWidth())) return false;
  animation = nullptr;
  return true;
}

/// Draws a row for each field.
template <HasFields Owner>
ChangedField edit_fields(Owner& object, UiContext* ui, const FieldFilter& is_shown, std::string_view parent) {
  ChangedField changed;
  for_each_field(object, [&](const auto& field, auto& value) {
    if (is_shown && !is_shown(field.name)) return;
    if (edit_row(display_name(field.name), value, {field.range, field.quantity, ui, help_for(field.name, parent)}))
      changed = field.name;
  });
  return changed;
}

/// Draws a row that chooses the variant's alternative, and then that alternative's rows. Alternatives with no field
/// list are not offered.
template <typename... Kinds>
ChangedField edit_fields(std::variant<Kinds...>& any, UiContext* ui = nullptr, const FieldFilter& is_shown = {}) {
  using Variant = std::variant<Kinds...>;
  const auto edit_held = [&]<typename Held>(const Held& old) -> ChangedField {
    if constexpr (HasFields<Held>) {
      Held held = old;
      std::vector<std::pair<std::string_view, Variant>> choices;
      size_t present = 0;
      for_each_alternative<Variant>([&](const auto& fresh) {
        if (fresh.type == held.type) present = choices.size();
        choices.emplace_back(fresh.type, copy_matching_fields(fresh, held));
      });
      const auto label_of = [&](size_t index) { return display_name(choices[index].first); };
      size_t chosen = present;
      if (!is_shown || is_shown("type")) {
        begin_row("Type");
        chosen = drop_down("type", label_of(present), choices.size(), label_of, present).value_or(present);
      }
      const ChangedField changed = edit_fields(held, ui, is_shown);
      any = chosen != present ? choices[chosen].second : held;
      return chosen != present ? "type" : changed;
    }
    return std::nullopt;
  };
  return std::visit(edit_held, any);
}

template <typename... Owners>
ChangedField edit_in_groups(const GroupOf& group_of, UiContext* ui, Owners&... objects) {
  std::vector<std::string_view> groups{""};
  const auto note_groups = [&](const auto& self, const auto& object) -> void {
    if constexpr (requires { object.valueless_by_exception(); }) {
      std::visit([&](const auto& held) { self(self, held); }, object);
    } else {
      for_each_field(object, [&](const auto& field, const auto& /*value*/) {
        if (std::ranges::count(groups, group_of(field.name)) == 0) groups.push_back(group_of(field.name));
      });
    }
  };
  (note_groups(note_groups, objects), ...);

  ChangedField changed;
  for (const std::string_view group : groups) {
    if (group == "-" || (!group.empty() && !fold(group))) continue;
    const FieldFilter is_in_group = [&](std::string_view field) { return group_of(field) == group; };
    for (const ChangedField field : {edit_fields(objects, ui, is_in_group)...}) changed = field ? field : changed;
  }
  return changed;
}

}  // namespace twinray::viewer
