#include "app/viewer/ui/overlays.h"

#include <fmt/format.h>
#include <glm/common.hpp>

#include "app/viewer/ui/widgets.h"
#include "app/viewer/ui/wording.h"
#include "base/image/compare/heat_map.h"

namespace twinray::viewer {
namespace {

void draw_plate(const Rectangle& plate) {
  ImGui::GetWindowDrawList()->AddRectFilled(plate.corner, plate.far_corner(), color::chip, scaled(5));
  ImGui::GetWindowDrawList()->AddRect(plate.corner, plate.far_corner(), color::line, scaled(5));
}

std::string describe(const Exposure& exposure) {
  const Progress& progress = exposure.progress;
  return fmt::format("{}  ·  {}  ·  {}", name_of(exposure.device), exposure.device_name,
                     format_ray_rate(static_cast<double>(progress.rays), progress.seconds));
}

Rectangle draw_verdict(const Frame& frame, Vec2 place, float width) {
  const auto chip = [&](const char* icon, ImU32 color, const std::string& text) {
    return draw_chip(place, {0.5f, 1}, text, icon, color, width);
  };
  if (const Difference* difference = frame.difference.get()) {
    const std::string count =
        fmt::format("{} of {} pixels differ at {} spp", format_thousands(difference->differing_pixels),
                    format_thousands(difference->gaps.pixels().size()), frame.own.progress.complete_spp);
    if (difference->differing_pixels == 0) return chip(icon::check, color::good, "Identical: " + count);
    return chip(icon::warning, color::warning, fmt::format("{}, by up to {:.3g}", count, difference->largest_gap));
  }
  const Image& image = frame.request.reference->image;
  const RenderSettings& settings = frame.request.scene->settings;
  if (image.width() == settings.width && image.height() == settings.height) {
    return chip(icon::waiting, color::quiet_text, "Waiting for the full resolution");
  }
  return chip(icon::warning, color::warning,
              fmt::format("The sizes differ: the render is {}x{} and the file {}x{}", settings.width, settings.height,
                          image.width(), image.height()));
}

/// Returns its plate, whose bottom centre is at the place.
Rectangle draw_heat_key(Vec2 place) {
  const std::string least = fmt::format("Gap   {:g} or less", std::pow(10.0, -heat_decades));
  const std::string most = "1 or more";
  const Vec2 padding = scaled(10, 6);
  const float step = scaled(40);
  const float ramp_width = step * (heat_ramp.size() - 1);
  const Vec2 size(size_of(least).x + ramp_width + size_of(most).x + 4 * padding.x,
                  ImGui::GetFontSize() + 2 * padding.y);
  const Rectangle plate{glm::floor(place - size * Vec2(0.5f, 1)), size};

  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_plate(plate);
  paint_text(plate.corner + padding, least, color::quiet_text);
  Vec2 corner = plate.corner + padding + Vec2(size_of(least).x + padding.x, scaled(3));
  const auto packed = [](Rgb color) { return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, 1}); };
  for (size_t stop = 0; stop + 1 < heat_ramp.size(); ++stop, corner.x += step) {
    const ImU32 from = packed(heat_ramp[stop]);
    const ImU32 to = packed(heat_ramp[stop + 1]);
    list.AddRectFilledMultiColor(corner, corner + Vec2(step, scaled(10)), from, to, to, from);
  }
  paint_text({corner.x + padding.x, plate.corner.y + padding.y}, most, color::quiet_text);
  return plate;
}

}  // namespace

Rectangle draw_chip(Vec2 place, Vec2 pivot, std::string_view text, const char* icon, ImU32 icon_color, float width) {
  const Vec2 padding = scaled(10, 6);
  const float indent = icon != nullptr ? scaled(22) : 0;
  const float wrap = max(min(width, scaled(2000)) - indent - 2 * padding.x, scaled(40));
  const std::string words(text);
  const Vec2 size = Vec2(ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap)) + Vec2(indent, 0) + 2.0f * padding;
  const Rectangle plate{glm::floor(place - size * pivot), size};

  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_plate(plate);
  if (icon != nullptr) list.AddText(plate.corner + padding, icon_color, icon);
  list.AddText(nullptr, 0, plate.corner + padding + Vec2(indent, 0), color::text, words.c_str(), nullptr, wrap);
  return plate;
}

float draw_comparison(const Frame& frame, const Rectangle& viewport, bool shows_heat_map) {
  const float margin = scaled(10);
  const bool is_own_left = !frame.rival || frame.own.device == Device::cpu;
  const std::string other = frame.rival ? describe(*frame.rival) : frame.request.reference->name;
  const float width = viewport.size.x / 2 - 1.5f * margin;
  draw_chip(viewport.corner + margin, {0, 0}, is_own_left ? describe(frame.own) : other, nullptr, 0, width);
  draw_chip({viewport.far_corner().x - margin, viewport.corner.y + margin}, {1, 0},
            is_own_left ? other : describe(frame.own), nullptr, 0, width);

  const float middle = viewport.center().x;
  Rectangle top = draw_verdict(frame, {middle, viewport.far_corner().y - margin}, viewport.size.x - 2 * margin);
  if (shows_heat_map) top = draw_heat_key({middle, top.corner.y - scaled(6)});
  return viewport.far_corner().y - top.corner.y;
}

void draw_split(const Rectangle& picture, float split, bool is_lit) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 grip(picture.corner.x + rint(split * picture.size.x), rint(picture.center().y));
  const ImU32 color = is_lit ? IM_COL32_WHITE : color::text;
  list.AddRectFilled({grip.x - scaled(1), picture.corner.y}, {grip.x + scaled(1), picture.far_corner().y}, color);
  list.AddCircleFilled(grip, scaled(14), is_lit ? color::accent : color::bar);
  list.AddCircle(grip, scaled(14), color, 0, scaled(2));
  paint_text(glm::floor(grip - size_of(icon::split) / 2.0f), icon::split, color);
}

Notice* draw_notices(Notices& notices, const Rectangle& area) {
  constexpr int most_shown = 4;
  const float margin = scaled(10);
  Vec2 place(area.corner.x + margin, area.far_corner().y - margin);
  Notice* hovered = nullptr;
  int shown = 0;
  for (auto notice = notices.all().rbegin(); notice != notices.all().rend() && shown < most_shown; ++notice) {
    if (notice->seconds_left() == 0) continue;
    const auto [symbol, color] = badge_of(notice->severity);
    const Rectangle plate =
        draw_chip(place, {0, 1}, notice->text, symbol, color, min(area.size.x - 2 * margin, scaled(640)));
    if (plate.contains(ImGui::GetMousePos())) hovered = &*notice;
    place.y = plate.corner.y - scaled(6);
    ++shown;
  }
  return hovered;
}

std::pair<const char*, ImU32> badge_of(Severity severity) {
  switch (severity) {
    case Severity::warning: return {icon::warning, color::warning};
    case Severity::error: return {icon::error, color::error};
    case Severity::news: break;
  }
  return {icon::news, color::accent_hovered};
}

}  // namespace twinray::viewer
