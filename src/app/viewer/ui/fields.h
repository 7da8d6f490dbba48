#pragma once

#include "app/viewer/edit/alternatives.h"
#include "app/viewer/ui/widgets.h"

// Controls for whatever has a field list. A new material, light or setting needs nothing here, and a new type of value
// needs one more edit_value(). Each control fills the next item's width and returns whether it changed the value.

namespace twinray::viewer {

struct FieldStyle {
  Range range{};
  Quantity quantity = Quantity::plain;
};

/// Shows the label, and leaves the rest of the row for the next control.
void begin_row(std::string_view label);

bool edit_value(bool& value, const FieldStyle& style);
bool edit_value(uint32_t& value, const FieldStyle& style);
bool edit_value(float& value, const FieldStyle& style);
bool edit_value(Vec2& value, const FieldStyle& style);
bool edit_value(Vec3& value, const FieldStyle& style);
bool edit_value(std::string& value, const FieldStyle& style);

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

template <typename Value>
bool edit_value(std::optional<Value>& value, const FieldStyle& style) {
  if (value) return edit_value(*value, style);
  if (!button("Set", false, ImGui::CalcItemWidth())) return false;
  value.emplace();
  return true;
}

template <typename Value>
bool edit_row(std::string_view label, Value& value, const FieldStyle& style = {}) {
  ImGui::PushID(std::string(label).c_str());
  begin_row(label);
  const bool has_changed = edit_value(value, style);
  ImGui::PopID();
  return has_changed;
}

/// The name of the field that the user changed, if any.
using ChangedField = std::optional<std::string_view>;

/// A row for each field.
template <HasFields Owner>
ChangedField edit_fields(Owner& object) {
  ChangedField changed;
  for_each_field(object, [&](const auto& field, auto& value) {
    if (edit_row(display_name(field.name), value, {field.range, field.quantity})) changed = field.name;
  });
  return changed;
}

/// A row for the type, and then the rows of the present one. Alternatives with no field list are not offered.
template <typename... Kinds>
ChangedField edit_fields(std::variant<Kinds...>& any) {
  using Variant = std::variant<Kinds...>;
  const auto edit_held = [&]<typename Held>(const Held& old) -> ChangedField {
    if constexpr (HasFields<Held>) {
      Held held = old;
      std::vector<std::pair<std::string_view, Variant>> choices;
      size_t present = 0;
      for_each_alternative<Variant>([&](auto fresh) {
        if (fresh.type == held.type) present = choices.size();
        choices.emplace_back(fresh.type, carried_over(fresh, held));
      });
      const auto label_of = [&](size_t index) { return display_name(choices[index].first); };
      begin_row("Type");
      const size_t chosen = drop_down("type", label_of(present), choices.size(), label_of, present).value_or(present);
      const ChangedField changed = edit_fields(held);
      any = chosen != present ? choices[chosen].second : held;
      return chosen != present ? "type" : changed;
    }
    return std::nullopt;
  };
  return std::visit(edit_held, any);
}

}  // namespace twinray::viewer
