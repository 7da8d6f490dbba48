#pragma once

#include <source_location>

#include "app/viewer/desktop.h"
#include "app/viewer/drawn_text.h"
#include "app/viewer/ui/common/theme.h"
#include "app/viewer/ui/panels/inspector.h"
#include "app/viewer/ui/panels/render_dialog.h"
#include "app/viewer/ui/platform/imgui_input.h"
#include "app/viewer/ui/platform/imgui_scope.h"
#include "app/viewer/ui/platform/window.h"
#include "app/viewer/workspace_fixture.h"

namespace twinray::viewer {

/// Runs the real inspector in the test's own thread, a frame at a time, so that nothing depends on timing. It is so
/// tall that it never scrolls. Controls are found by their text; of several with the same, `skip` passes over the
/// first.
class InspectorTest : public WorkspaceTest {
 protected:
  void SetUp() override {
    if (const auto problem = test::Desktop::find_problem()) GTEST_SKIP() << *problem;
    interface_.emplace();
    apply_theme(1);
    copy(test::source_folder() / "tests/scenes/images", folder.path());
  }

  void TearDown() override { ui_.reset(); }

  /// Opens a scene in which a light shines on the origin, and selects the first of the nodes.
  void open(const std::string& nodes, const std::string& material = "{}") {
    ui_.emplace(UiContext{start("scene.json", fmt::format(R"({{
      "camera": {{"position": [0, 1, 5], "look_at": [0, 0, 0], "fov": 30}}, "environment": {{"color": 0.3}},
      "render": {{"width": 24, "height": 24, "spp": 2, "max_bounces": 4}}, "materials": {{"it": {}}},
      "nodes": [{}, {{"light": {{"type": "point", "intensity": 20, "radius": 1}}, "translate": [2, 3, -1]}}]}})",
                                                          material, nodes)),
                          interface_->input});
    workspace().document.select(top(0));
    draw();
  }

  Workspace& workspace() { return ui_->workspace; }
  UiContext& ui() { return *ui_; }

  /// Draws frames until the layout has settled.
  void draw(int frames = 3) {
    for (int frame = 0; frame < frames; ++frame) {
      ImGui::GetIO().DisplaySize = {2 * width, height};
      ImGui::GetIO().DeltaTime = 1;  // No two clicks make a double click.
      ImGui::GetIO().KeyRepeatDelay = infinity;
      ImGui::NewFrame();
      inspector_.draw(*ui_, {Vec2(0), {width, height}});
      draw_preset_menu(*ui_);
      if (ui_->shows_render_dialog) draw_render_dialog(*ui_);
      ImGui::Render();
      if (!ImGui::IsAnyItemActive()) workspace().document.close_step();
    }
  }

  static std::vector<Vec2> places_of(std::string text) {
    std::erase(text, ' ');
    std::vector<Vec2> places;
    for (const test::DrawnText& drawn : test::read_drawn_text()) {
      if (drawn.text == text) places.push_back(drawn.start + Vec2(4, 8));
    }
    return places;
  }

  static Vec2 find(const std::string& text, size_t skip = 0) {
    const std::vector<Vec2> places = places_of(text);
    if (skip < places.size()) return places[skip];
    std::string shown;
    for (const test::DrawnText& drawn : test::read_drawn_text()) shown += " " + drawn.text;
    throw std::runtime_error(fmt::format("\"{}\" is not among{}", text, shown));
  }

  /// Returns a point at the left end of the control that has a label, which is on any check box or swatch.
  static Vec2 control_of(const std::string& label, size_t skip = 0) { return {150, find(label, skip).y}; }

  void drag(Vec2 from, int pixels) {
    send_cursor(from);
    draw(1);
    send_button(0, true);
    draw(1);
    for (int step = 5; step <= pixels; step += 5) {
      send_cursor(from + Vec2(step, 0));
      draw(1);
    }
    send_button(0, false);
    draw(1);
    send_cursor(Vec2(-FLT_MAX));  // Or a tooltip might add its text.
    draw();
  }

  void click(Vec2 place) { drag(place, 0); }
  void click(const std::string& text) { click(find(text)); }
  void click_control(const std::string& label, size_t skip = 0) { click(control_of(label, skip)); }
  void click_side_button(const std::string& label, size_t skip = 0) { click(Vec2(width - 24, find(label, skip).y)); }

  void choose(const std::string& label, const std::string& item, size_t skip = 0) {
    click_control(label, skip);
    click(find(item, max<size_t>(places_of(item).size(), 1) - 1));
  }

  void press(int key) {
    for (const bool is_down : {true, false}) {
      send_key(key, is_down);
      draw(1);
    }
  }

  /// Types into a field. Of a colour or a vector, that is the first number.
  void type(const std::string& label, const std::string& text, size_t skip = 0) {
    click(control_of(label, skip) + Vec2(30, 0));
    send_modifiers(GLFW_MOD_CONTROL);
    press(GLFW_KEY_A);
    send_modifiers(0);
    press(GLFW_KEY_BACKSPACE);
    ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    draw(1);
    press(GLFW_KEY_ENTER);
    draw();
  }

  /// Waits until what is being loaded has reached its control.
  void await_edit() {
    const Revision before = workspace().document.version();
    run_until([&] {
      draw();
      return workspace().document.version() != before;
    });
  }

  void open_file(const std::string& label, const std::string& name) {
    click_control(label);
    workspace().prompts.answer_with_file(at(name));
    await_edit();
  }

  /// Expects that the action changes the picture in the viewport, and that undoing it brings that back.
  void expect_visible(const std::function<void()>& action,
                      std::source_location caller = std::source_location::current()) {
    const testing::ScopedTrace trace(caller.file_name(), static_cast<int>(caller.line()), "this edit");
    Document& document = workspace().document;
    const Revision version = document.version();
    const Image before = picture();
    action();
    EXPECT_GT(count_differing_pixels(picture(), before), 0) << document.last_label();
    int steps = 0;
    for (; document.version() != version; ++steps) document.undo();
    EXPECT_EQ(count_differing_pixels(picture(), before), 0);
    for (; steps > 0; --steps) document.redo();
    draw();
  }

  /// Saves the scene and loads it again. Expects that to give the picture in the viewport.
  Scene save() {
    workspace().file.save();
    await_notice("Saved");
    Scene scene = load_scene(at("scene.json")).scene;
    EXPECT_EQ(count_differing_pixels(test::render(scene, Device::cpu), picture()), 0);
    return scene;
  }

  Node saved_node() {
    const Scene scene = save();
    return scene.node(scene.node(Scene::root).children.at(0));
  }

  Material saved_material() {
    const Scene scene = save();
    return scene.material(scene.node(scene.node(Scene::root).children.at(0)).material.value());
  }

 private:
  static constexpr float width = 356;
  static constexpr float height = 4000;

  struct Interface {
    test::Desktop desktop;
    Window window{ImageSize{16, 16}, 1};
    Input input{window.handle()};
    ImGuiScope imgui{window.handle()};
  };

  Image picture() {
    run_until_finished();
    return *std::get<HostPixels>(workspace().rendering.frame()->primary.pixels);
  }

  std::optional<Interface> interface_;
  std::optional<UiContext> ui_;
  Inspector inspector_;
};

}  // namespace twinray::viewer
