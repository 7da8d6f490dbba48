#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/viewer/ui/platform/dear_imgui.h"

// Reads the text back from what Dear ImGui has drawn, so that a test can find a control by its label as a user does.

namespace twinray::test {

/// A run of characters on one line. It has no spaces, since those are not drawn, and `?` for an ellipsis. Other
/// characters beyond ASCII are left out.
struct DrawnText {
  std::string text;
  Vec2 start;  ///< The top left corner of its line.
  float end;   ///< Where the next character would start.
};

/// Returns the texts of the last frame, in the order in which they were drawn. Popups come last.
inline std::vector<DrawnText> read_drawn_text() {
  // A character is a quad, whose first corner tells it by its place in the fonts' atlas.
  std::map<std::pair<float, float>, const ImFontGlyph*> glyphs;
  for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) {
    for (const ImFontGlyph& glyph : font->Glyphs) {
      if (glyph.Visible && (glyph.Codepoint < 128 || glyph.Codepoint == 0x2026)) glyphs[{glyph.U0, glyph.V0}] = &glyph;
    }
  }
  constexpr float widest_space = 5;
  std::vector<DrawnText> texts;
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int list = 0; list < data.CmdListsCount; ++list) {
    for (const ImDrawVert& vertex : data.CmdLists[list]->VtxBuffer) {
      const auto found = glyphs.find({vertex.uv.x, vertex.uv.y});
      if (found == glyphs.end()) continue;
      const ImFontGlyph& glyph = *found->second;
      const Vec2 pen = Vec2(vertex.pos) - Vec2(glyph.X0, glyph.Y0);
      if (texts.empty() || abs(pen.y - texts.back().start.y) > 1 || abs(pen.x - texts.back().end) > widest_space)
        texts.push_back({"", pen, 0});
      texts.back().text += glyph.Codepoint < 128 ? static_cast<char>(glyph.Codepoint) : '?';
      texts.back().end = pen.x + glyph.AdvanceX;
    }
  }
  return texts;
}

}  // namespace twinray::test
