// The controls for images and texture graphs.

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/ui/common/ui_context.h"
#include "app/viewer/ui/fields/fields.h"
#include "base/image/image_file.h"

namespace twinray::viewer {
namespace {

/// The fields of a texture that are nodes of its graph. Each has rows only while it is in use.
constexpr auto texture_parts = std::to_array<std::string_view>(
    {"image", "checker", "vertex_color", "noise", "voronoi", "gradient", "attribute", "math", "mix", "ramp"});

std::vector<std::string> extensions_for(const FieldStyle& style) {
  return style.help.name == "ies" ? std::vector<std::string>{".ies"} : readable_image_extensions();
}

bool is_blank(const Texture& texture) {
  return !texture.image && !texture.checker && !texture.vertex_color && !texture.has_computed_source();
}

bool is_in_use(const Texture& texture, std::string_view field) {
  const Texture blank;
  bool differs = false;
  for_each_field(texture, [&](const auto& each, const auto& value) {
    if (each.name == field) differs = value != blank.*each.member;
  });
  return differs;
}

/// Returns the parts that have rows. A blank texture offers an image, which is the usual thing to want.
std::vector<std::string_view> shown_parts(const Texture& texture, bool is_naming_attribute) {
  std::vector<std::string_view> parts;
  for (const std::string_view part : texture_parts) {
    const bool is_offered = part == "attribute" ? is_naming_attribute : part == "image" && is_blank(texture);
    if (is_offered || is_in_use(texture, part)) parts.push_back(part);
  }
  return parts;
}

/// Gives a part its default value, and asks for the file of an image.
void add_part(Texture& texture, std::string_view part, UiContext& ui) {
  // Solid patterns suit any shape, whereas UVs may be missing or have seams.
  if (is_blank(texture) && texture.coordinates == Coordinates::uv && (part == "noise" || part == "voronoi"))
    texture.coordinates = Coordinates::object;
  if (part == "vertex_color") texture.vertex_color = true;
  if (part == "attribute") texture.attribute = "name";
  if (part == "image") ui.workspace.assets.ask_for_image(ImGui::GetID("added image"), readable_image_extensions());
  for_each_field(texture, [&]<typename Value>(const auto& field, Value& value) {
    if constexpr (is_optional<Value>) {
      if (field.name == part) value.emplace();
    }
  });
}

/// Draws the list of the parts that the texture lacks.
bool offer_parts(Texture& texture, std::span<const std::string_view> shown, UiContext& ui) {
  std::vector<std::string_view> absent;
  std::ranges::copy_if(texture_parts, std::back_inserter(absent),
                       [&](std::string_view part) { return std::ranges::count(shown, part) == 0; });
  begin_row("Add", "The sources of a texture are multiplied together. A ramp then maps their product to colours");
  const auto chosen = drop_down(
      "add", "Pattern, maths…", absent.size(), [&](size_t index) { return display_name(absent[index]); }, std::nullopt);
  if (chosen) add_part(texture, absent[*chosen], ui);
  const auto image = ui.workspace.assets.take<SharedImage>(ImGui::GetID("added image"));
  if (image) texture.image = image;
  return image || (chosen && absent[*chosen] != "image");
}

/// Returns a stop for the middle of the widest gap, which leaves a linear ramp as it was.
RampStop stop_between(std::vector<RampStop> stops) {
  std::ranges::stable_sort(stops, {}, &RampStop::position);
  RampStop middle{stops.front().position < 1 ? 1.0f : 0.0f, stops.front().color};
  float widest = 0;
  for (size_t index = 1; index < stops.size(); ++index) {
    const RampStop& low = stops[index - 1];
    const RampStop& high = stops[index];
    if (high.position - low.position <= widest) continue;
    widest = high.position - low.position;
    middle = {low.position + widest / 2, (low.color + high.color) / 2.0f};
  }
  return middle;
}

}  // namespace

void paint_thumbnail(UiContext& ui, const Thumbnail& thumbnail, const Rectangle& area) {
  if (thumbnail) return paint_texture(ui.pictures.texture_for(thumbnail), area, scaled(4));
  ImGui::GetWindowDrawList()->AddRectFilled(area.corner, area.far_corner(), color::control, scaled(4));
}

bool edit_value(SharedImage& image, const FieldStyle& style) {
  Workspace& workspace = style.ui->workspace;
  const ImGuiID control = ImGui::GetID("image");
  const float width = ImGui::CalcItemWidth() - (image ? side_button_room() : 0);
  if (button(image ? std::string_view(image->name()) : "Open…", false, width))
    workspace.assets.ask_for_image(control, extensions_for(style));
  if (image && side_button(icon::remove, "Remove the image")) {
    image = nullptr;
    return true;
  }
  if (image) {
    begin_row("");
    ImGui::Dummy({ImGui::CalcItemWidth(), scaled(56)});
    const Thumbnail thumbnail = workspace.thumbnails.of(image);
    const Vec2 size = scaled(56) * Vec2(thumbnail->width, thumbnail->height) / static_cast<float>(thumbnail->height);
    const Vec2 corner = ImGui::GetItemRectMin();
    paint_thumbnail(*style.ui, thumbnail, {corner, size});
    paint_text(corner + Vec2(size.x + scaled(8), scaled(20)),
               fmt::format("{}x{}", image->texels().width, image->texels().height), color::faint_text);
  }
  const SharedImage chosen = workspace.assets.take<SharedImage>(control);
  if (chosen) image = chosen;
  return chosen != nullptr;
}

bool edit_value(std::vector<RampStop>& stops, const FieldStyle& style) {
  const auto [position, color] = RampStop::fields();
  bool has_changed = button("Add a stop", false, ImGui::CalcItemWidth());
  if (has_changed) {
    const RampStop stop = stop_between(stops);
    stops.insert(std::ranges::find_if(stops, [&](const RampStop& each) { return each.position > stop.position; }),
                 stop);
  }
  for (size_t index = 0; index < stops.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    begin_row(fmt::format("Stop {}", index + 1), "The luminance that gets the colour below");
    leave_room_for_side_button();
    has_changed = edit_value(stops[index].position, {position.range}) || has_changed;
    const bool is_removed = side_button(icon::remove, "Remove this stop") && stops.size() > 1;
    has_changed =
        edit_row("Color", stops[index].color, {color.range, color.quantity, style.ui}) || has_changed || is_removed;
    if (is_removed) stops.erase(stops.begin() + static_cast<ptrdiff_t>(index));
    ImGui::PopID();
  }
  return has_changed;
}

bool edit_members(Texture& texture, const FieldStyle& style) {
  // The attribute's row must stay while its name is being typed, even when that is empty for a moment.
  bool& is_naming_attribute = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("naming"));
  is_naming_attribute = !texture.attribute.empty() || (is_naming_attribute && ImGui::IsAnyItemActive());
  const std::vector<std::string_view> parts = shown_parts(texture, is_naming_attribute);
  const bool is_tiled = parts.front() == "image" || texture.checker;

  const auto is_main = [&](std::string_view name) {
    return std::ranges::count(parts, name) > 0 || (name == "scale" && is_tiled);
  };
  const auto is_placement = [](std::string_view name) {
    return name == "coordinates" || name == "mapping" || name == "vector";
  };
  const auto is_option = [&](std::string_view name) {
    return !is_main(name) && !is_placement(name) && std::ranges::count(texture_parts, name) == 0;
  };

  bool has_changed = edit_fields(texture, style.ui, is_main).has_value();
  has_changed = offer_parts(texture, parts, *style.ui) || has_changed;
  if (!fold("Coordinates and options")) return has_changed;
  has_changed = edit_fields(texture, style.ui, is_placement) || has_changed;
  has_changed = edit_fields(texture, style.ui, is_option) || has_changed;
  return has_changed;
}

}  // namespace twinray::viewer
