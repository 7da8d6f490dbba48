#include "app/viewer/ui/common/theme.h"

#include <imgui_impl_opengl3.h>

#include <array>

#include "embedded/heading_font.h"
#include "embedded/icon_font.h"
#include "embedded/text_font.h"

namespace twinray::viewer {
namespace {

constexpr float font_size = 16;

/// Pairs of first and last characters: Latin, Greek and Cyrillic, then punctuation.
constexpr std::array<ImWchar, 5> text_ranges{0x20, 0x52f, 0x2010, 0x2044, 0};
constexpr std::array<ImWchar, 3> icon_ranges{0xf000, 0xf2e0, 0};

void add_font(std::string_view bytes, float size, const ImWchar* ranges, ImFontConfig config) {
  config.FontDataOwnedByAtlas = false;  // Dear ImGui then never writes to the bytes.
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()), size,
                                             &config, ranges);
}

void load_fonts(float scale) {
  ImGui::GetIO().Fonts->Clear();
  ImFontConfig letters;
  letters.OversampleH = scale < 2 ? 3 : 1;
  letters.RasterizerMultiply = 1.15f;
  ImFontConfig icons;
  icons.MergeMode = true;
  icons.OversampleH = 1;
  icons.PixelSnapH = true;
  icons.GlyphMinAdvanceX = rint(font_size * scale);

  add_font(embedded::text_font, rint(font_size * scale), text_ranges.data(), letters);
  add_font(embedded::icon_font, rint(14 * scale), icon_ranges.data(), icons);
  add_font(embedded::heading_font, rint(font_size * scale), text_ranges.data(), letters);
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

void set_colors(ImGuiStyle& style) {
  const auto paint = [&](ImU32 value, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(value);
  };
  paint(color::text, {ImGuiCol_Text, ImGuiCol_CheckMark});
  paint(color::quiet_text, {ImGuiCol_TextDisabled});
  paint(color::panel, {ImGuiCol_WindowBg});
  paint(color::bar, {ImGuiCol_MenuBarBg, ImGuiCol_PopupBg});
  paint(color::line, {ImGuiCol_Separator});
  paint(color::control, {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(color::control_hovered, {ImGuiCol_Border, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                                 ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
  paint(color::faint_text, {ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  paint(color::accent, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg,
                        ImGuiCol_PlotHistogram});
  paint(color::none, {ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight});
  paint(color::of(0, 140), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_theme(float scale) {
  load_fonts(scale);
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 5};
  style.ItemInnerSpacing = {3, 4};
  style.CellPadding = {6, 3};
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.ChildRounding = style.GrabRounding = 4;
  style.ScrollbarSize = 11;
  style.GrabMinSize = 24;
  style.ChildBorderSize = 0;
  style.DisabledAlpha = 0.4f;
  style.ScaleAllSizes(scale);
  style.WindowMinSize = {1, 1};  // Not scaled: Dear ImGui aborts on less.
  style.WindowBorderSize = style.PopupBorderSize = max(floor(scale), 1.0f);
  set_colors(style);
}

float scaled(float length) { return rint(length * ImGui::GetIO().Fonts->Fonts[0]->FontSize / font_size); }

ImFont* heading_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

}  // namespace twinray::viewer
