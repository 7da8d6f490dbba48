#pragma once

#include "app/viewer/ui/platform/dear_imgui.h"

namespace twinray::viewer {

namespace color {

constexpr ImU32 of(uint32_t rgb, uint32_t alpha = 255) { return IM_COL32(rgb >> 16, rgb >> 8 & 255, rgb & 255, alpha); }

inline constexpr ImU32 none = of(0, 0);
inline constexpr ImU32 background = of(0x141518);
inline constexpr ImU32 bar = of(0x1c1d21);
inline constexpr ImU32 panel = of(0x25272c);
inline constexpr ImU32 control = of(0x363940);
inline constexpr ImU32 control_hovered = of(0x444852);
inline constexpr ImU32 line = of(0x3a3d45);
inline constexpr ImU32 chip = of(0x141518, 225);

inline constexpr ImU32 text = of(0xe4e6eb);
inline constexpr ImU32 quiet_text = of(0x9ea3ad);
inline constexpr ImU32 faint_text = of(0x6f747e);

inline constexpr ImU32 accent = of(0x3d6fc4);
inline constexpr ImU32 accent_hovered = of(0x4f83db);
inline constexpr ImU32 selection = of(0xffa028);
inline constexpr ImU32 good = of(0x6fcf87);
inline constexpr ImU32 warning = of(0xf2c14e);
inline constexpr ImU32 error = of(0xff7a70);

inline constexpr ImU32 axes[]{of(0xff4560), of(0x8bdc00), of(0x2890ff)};

}  // namespace color

/// Characters of Font Awesome 4.7.
namespace icon {

inline constexpr const char* browse = "\uf07c";
inline constexpr const char* camera = "\uf03d";
inline constexpr const char* check = "\uf058";
inline constexpr const char* closed = "\uf0da";
inline constexpr const char* copy = "\uf0c5";
inline constexpr const char* cube = "\uf1b2";
inline constexpr const char* error = "\uf06a";
inline constexpr const char* eye = "\uf06e";
inline constexpr const char* eye_shut = "\uf070";
inline constexpr const char* file = "\uf016";
inline constexpr const char* focus = "\uf05b";
inline constexpr const char* folder = "\uf07b";
inline constexpr const char* group = "\uf114";
inline constexpr const char* home = "\uf015";
inline constexpr const char* image = "\uf03e";
inline constexpr const char* info = "\uf05a";
inline constexpr const char* instance = "\uf0c1";
inline constexpr const char* light = "\uf0eb";
inline constexpr const char* locked = "\uf023";
inline constexpr const char* magic = "\uf0d0";
inline constexpr const char* move = "\uf047";
inline constexpr const char* open = "\uf0d7";
inline constexpr const char* pause = "\uf04c";
inline constexpr const char* play = "\uf04b";
inline constexpr const char* plus = "\uf067";
inline constexpr const char* region = "\uf125";
inline constexpr const char* remove = "\uf00d";
inline constexpr const char* rewind = "\uf048";
inline constexpr const char* rotate = "\uf021";
inline constexpr const char* scale = "\uf065";
inline constexpr const char* split = "\uf07e";
inline constexpr const char* timeline = "\uf008";
inline constexpr const char* unlocked = "\uf09c";
inline constexpr const char* up = "\uf062";
inline constexpr const char* waiting = "\uf252";
inline constexpr const char* warning = "\uf071";

}  // namespace icon

/// Sets Dear ImGui's fonts and style, between frames.
void apply_theme(float scale);

/// Converts a length at scale 1 to whole pixels at the current UI scale.
float scaled(float length);
inline Vec2 scaled(float x, float y) { return {scaled(x), scaled(y)}; }

ImFont* heading_font();

}  // namespace twinray::viewer
