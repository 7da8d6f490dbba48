#include "app/viewer/ui/viewport/overlays.h"

#include <fmt/format.h>
#include <glm/common.hpp>

#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/common/widgets.h"
#include "base/image/compare/heat_map.h"

namespace twinray::viewer {
namespace {

std::pair<const char*, ImU32> badge_of(Severity severity) {
  switch (severity) {
    case Severity::warning: return {icon::warning, color::warning};
    case Severity::error: return {icon::error, color::error};
    case Severity::info: break;
  }
  return {icon::info, color::accent_hovered};
}

void draw_chip_box(const Rectangle& box) {
  ImGui::GetWindowDrawList()->AddRectFilled(box.corner, box.far_corner(), color::chip, scaled(5));
  ImGui::GetWindowDrawList()->AddRect(box.corner, box.far_corner(), color::line, scaled(5));
}

std::string describe(const RenderedImage& rendered) {
  const Progress& progress = rendered.progress;
  return fmt::format("{}  ·  {}  ·  {}", name_of(rendered.device), rendered.device_name,
                     format_ray_rate(static_cast<double>(progress.rays), progress.seconds));
}

Rectangle draw_comparison_result(const Frame& frame, Vec2 place, float width) {
  const auto chip = [&](const char* icon, ImU32 color, const std::string& text) {
    return draw_chip(place, {0.5f, 1}, text, icon, color, width);
  };
  if (const Difference* difference = frame.difference.get()) {
    const std::string count =
        fmt::format("{} of {} pixels differ at {} spp", format_thousands(difference->differing_pixels),
                    format_thousands(difference->errors.pixels().size()), frame.primary.progress.complete_spp);
    if (difference->differing_pixels == 0) return chip(icon::check, color::good, "Identical: " + count);
    return chip(icon::warning, color::warning, fmt::format("{}, by up to {:.3g}", count, difference->max_error));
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

/// Draws the heat map's legend with its bottom centre at `place`, and returns its box.
Rectangle draw_heat_legend(Vec2 place) {
  const std::string least = fmt::format("Gap   {:g} or less", std::pow(10.0, -heat_decades));
  const std::string most = "1 or more";
  const Vec2 padding = scaled(10, 6);
  const float step = scaled(40);
  const float ramp_width = step * (heat_ramp.size() - 1);
  const Vec2 size(text_size(least).x + ramp_width + text_size(most).x + 4 * padding.x,
                  ImGui::GetFontSize() + 2 * padding.y);
  const Rectangle box{glm::floor(place - size * Vec2(0.5f, 1)), size};

  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_chip_box(box);
  paint_text(box.corner + padding, least, color::quiet_text);
  Vec2 corner = box.corner + padding + Vec2(text_size(least).x + padding.x, scaled(3));
  const auto packed = [](Rgb color) { return ImGui::ColorConvertFloat4ToU32({color.x, color.y, color.z, 1}); };
  for (size_t stop = 0; stop + 1 < heat_ramp.size(); ++stop, corner.x += step) {
    const ImU32 from = packed(heat_ramp[stop]);
    const ImU32 to = packed(heat_ramp[stop + 1]);
    list.AddRectFilledMultiColor(corner, corner + Vec2(step, scaled(10)), from, to, to, from);
  }
  paint_text({corner.x + padding.x, box.corner.y + padding.y}, most, color::quiet_text);
  return box;
}

}  // namespace

Rectangle draw_chip(Vec2 place, Vec2 pivot, std::string_view text, const char* icon, ImU32 icon_color, float width) {
  const Vec2 padding = scaled(10, 6);
  const float indent = icon != nullptr ? scaled(22) : 0;
  const float wrap = max(min(width, scaled(2000)) - indent - 2 * padding.x, scaled(40));
  const std::string words(text);
  const Vec2 size = Vec2(ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap)) + Vec2(indent, 0) + 2.0f * padding;
  const Rectangle box{glm::floor(place - size * pivot), size};

  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_chip_box(box);
  if (icon != nullptr) list.AddText(box.corner + padding, icon_color, icon);
  list.AddText(nullptr, 0, box.corner + padding + Vec2(indent, 0), color::text, words.c_str(), nullptr, wrap);
  return box;
}

float draw_comparison(const Frame& frame, const Rectangle& viewport, bool shows_heat_map) {
  const float margin = scaled(10);
  const bool is_primary_left = !frame.secondary || frame.primary.device == Device::cpu;
  const std::string other = frame.secondary ? describe(*frame.secondary) : frame.request.reference->name;
  const float width = viewport.size.x / 2 - 1.5f * margin;
  draw_chip(viewport.corner + margin, {0, 0}, is_primary_left ? describe(frame.primary) : other, nullptr, 0, width);
  draw_chip({viewport.far_corner().x - margin, viewport.corner.y + margin}, {1, 0},
            is_primary_left ? other : describe(frame.primary), nullptr, 0, width);

  const float middle = viewport.center().x;
  Rectangle top =
      draw_comparison_result(frame, {middle, viewport.far_corner().y - margin}, viewport.size.x - 2 * margin);
  if (shows_heat_map) top = draw_heat_legend({middle, top.corner.y - scaled(6)});
  return viewport.far_corner().y - top.corner.y;
}

void draw_split(const Rectangle& image_area, float split, bool is_highlighted) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 grip(image_area.corner.x + rint(split * image_area.size.x), rint(image_area.center().y));
  const ImU32 color = is_highlighted ? IM_COL32_WHITE : color::text;
  list.AddRectFilled({grip.x - scaled(1), image_area.corner.y}, {grip.x + scaled(1), image_area.far_corner().y}, color);
  list.AddCircleFilled(grip, scaled(14), is_highlighted ? color::accent : color::bar);
  list.AddCircle(grip, scaled(14), color, 0, scaled(2));
  paint_text(glm::floor(grip - text_size(icon::split) / 2.0f), icon::split, color);
}

Notice* draw_notices(Notices& notices, const Rectangle& area) {
  constexpr int max_shown = 4;
  const float margin = scaled(10);
  Vec2 place(area.corner.x + margin, area.far_corner().y - margin);
  Notice* hovered = nullptr;
  int shown = 0;
  for (auto notice = notices.all().rbegin(); notice != notices.all().rend() && shown < max_shown; ++notice) {
    if (notice->seconds_left() == 0) continue;
    const auto [symbol, color] = badge_of(notice->severity);
    const Rectangle box =
        draw_chip(place, {0, 1}, notice->text, symbol, color, min(area.size.x - 2 * margin, scaled(640)));
    if (box.contains(ImGui::GetMousePos())) hovered = &*notice;
    place.y = box.corner.y - scaled(6);
    ++shown;
  }
  return hovered;
}

void draw_message(Severity severity, std::string_view message) {
  const auto [symbol, color] = badge_of(severity);
  text(symbol, color);
  ImGui::SameLine();
  wrapped_text(message, color::text);
}

}  // namespace twinray::viewer
