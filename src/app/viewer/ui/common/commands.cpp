#include "app/viewer/ui/common/commands.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/edit/creases.h"
#include "app/viewer/workspace/actions.h"
#include "app/viewer/workspace/camera_actions.h"
#include "app/viewer/workspace/keyframe_actions.h"

namespace twinray::viewer {
namespace {

constexpr int shift = GLFW_MOD_SHIFT;
constexpr int ctrl = GLFW_MOD_CONTROL;
constexpr int alt = GLFW_MOD_ALT;
const Command separator{nullptr};

bool has_selection(const UiContext& ui) { return !ui.workspace.document.selection().empty(); }
bool is_comparing(const UiContext& ui) { return ui.workspace.rendering.is_comparing(); }
bool is_not_comparing(const UiContext& ui) { return !is_comparing(ui); }

/// Adapts a function that takes the workspace to Command::run.
template <auto action, auto... arguments>
void call(UiContext& ui) {
  std::invoke(action, ui.workspace, arguments...);
}

template <bool UiContext::* flag>
void toggle(UiContext& ui) {
  ui.*flag = !(ui.*flag);
}

template <bool UiContext::* flag>
bool is_set(const UiContext& ui) {
  return ui.*flag;
}

template <TransformMode mode>
void start(UiContext& ui) {
  ui.wanted_transform = mode;
}

template <TransformMode mode>
Command gizmo_command(const char* label, int key) {
  return {label,
          {{key, shift}},
          [](UiContext& ui) { ui.gizmo = mode; },
          nullptr,
          [](const UiContext& ui) { return ui.gizmo == mode; }};
}

template <int steps>
void step_frame(UiContext& ui) {
  ui.shows_timeline = true;
  ui.workspace.playhead.go_to(int64_t{ui.workspace.playhead.frame()} + steps);
}

Menu file_menu() {
  return {"File",
          {{"New", {{'N', ctrl}}, [](UiContext& ui) { ui.workspace.file.start_new(); }},
           {"Open…", {{'O', ctrl}}, [](UiContext& ui) { ui.workspace.file.ask_to_open(); }},
           {"Import…", {{'I', ctrl}}, [](UiContext& ui) { ui.workspace.file.ask_to_import(); }},
           {"Reload", {{'R', ctrl}}, [](UiContext& ui) { ui.workspace.file.reload(); }},
           separator,
           {"Save", {{'S', ctrl}}, [](UiContext& ui) { ui.workspace.file.save(); }},
           {"Save as…", {{'S', ctrl | shift}}, [](UiContext& ui) { ui.workspace.file.ask_to_save_as(); }},
           {"Save a packed copy…", {}, [](UiContext& ui) { ui.workspace.file.ask_to_pack(); }},
           {"Save the image…", {{'S', alt}}, call<&Workspace::ask_to_save_image>},
           separator,
           {"Quit", {{'Q', ctrl}}, call<&Workspace::quit>}}};
}

Menu edit_menu() {
  return {"Edit",
          {{"Undo",
            {{'Z', ctrl}},
            call<undo_keeping_view>,
            [](const UiContext& ui) { return ui.workspace.document.can_undo(); }},
           {"Redo",
            {{'Z', ctrl | shift}, {'Y', ctrl}},
            [](UiContext& ui) { ui.workspace.document.redo(); },
            [](const UiContext& ui) { return ui.workspace.document.can_redo(); }},
           separator,
           {"Select everything", {{'A', ctrl}}, call<select_everything>},
           {"Select the parent", {{'['}}, call<select_parent>, has_selection},
           {"Select nothing",
            {{'A', alt}, {GLFW_KEY_ESCAPE}},
            [](UiContext& ui) { ui.workspace.document.select({}); },
            has_selection},
           separator,
           gizmo_command<TransformMode::move>("Gizmo for moving", 'G'),
           gizmo_command<TransformMode::rotate>("Gizmo for rotating", 'R'),
           gizmo_command<TransformMode::scale>("Gizmo for scaling", 'S'),
           {"Local axes", {{'W'}}, toggle<&UiContext::uses_local_axes>, nullptr, is_set<&UiContext::uses_local_axes>}}};
}

void start_creasing(UiContext& ui) {
  if (!shape_to_crease(ui.workspace.document)) {
    return ui.workspace.notices.add(
        Severity::warning,
        "Select a box, a quad or a mesh that does not deform. For a part of a model, click it again");
  }
  ui.waiting_tool = WaitingTool::crease;
}

Menu make_object_menu() {
  const auto duplicate_and_move = [](UiContext& ui) {
    duplicate_selection(ui.workspace);
    ui.wanted_transform = TransformMode::move;
  };
  return {"Object",
          {{"Add…", {{'A', shift}}, toggle<&UiContext::wants_add_menu>},
           {"Add a softbox", {{'L', shift}}, call<add_softbox_for_selection>},
           {"Put on white", {{'W', shift}}, call<put_scene_on_white>},
           separator,
           {"Move", {{'G'}}, start<TransformMode::move>, has_selection},
           {"Rotate", {{'R'}}, start<TransformMode::rotate>, has_selection},
           {"Scale", {{'S'}}, start<TransformMode::scale>, has_selection},
           {"Drop to the ground", {{GLFW_KEY_END}}, call<drop_selection_to_ground>, has_selection},
           {"Crease edges", {{'E', shift}}, start_creasing, has_selection},
           separator,
           {"Group", {{'G', ctrl}}, call<group_selection>, has_selection},
           {"Ungroup", {{'G', ctrl | shift}}, call<ungroup_selection>, has_selection},
           {"Make unique", {{'U'}}, call<make_selection_unique>, has_selection},
           {"Duplicate", {{'D', shift}}, duplicate_and_move, has_selection},
           {"Hide or show",
            {{'H'}},
            [](UiContext& ui) { toggle_visibility(ui.workspace, ui.workspace.document.selected()); },
            has_selection},
           {"Delete", {{'X'}, {GLFW_KEY_DELETE}}, call<delete_selection>, has_selection},
           separator,
           {"Material preset…", {{'M', shift}}, toggle<&UiContext::wants_preset_menu>, has_selection},
           {"Next variant", {{'V'}}, call<show_next_variant>}}};
}

Menu view_menu() {
  return {"View",
          {{"Frame the selection", {{'F'}, {GLFW_KEY_KP_DECIMAL}}, call<frame_selection>, has_selection},
           {"Frame everything", {{GLFW_KEY_HOME}}, call<frame_everything>},
           separator,
           {"From the front", {{'1'}, {GLFW_KEY_KP_1}}, call<view_from, Side::front>},
           {"From the right", {{'3'}, {GLFW_KEY_KP_3}}, call<view_from, Side::right>},
           {"From the top", {{'7'}, {GLFW_KEY_KP_7}}, call<view_from, Side::top>},
           separator,
           {"Solid",
            {{'Z'}},
            toggle_solid,
            is_not_comparing,
            [](const UiContext& ui) { return ui.workspace.rendering.mode.is_solid; }},
           {"Render a region", {{'B'}}, toggle_region, is_not_comparing, has_region},
           {"Overlays", {{'O'}}, toggle<&UiContext::shows_overlays>, nullptr, is_set<&UiContext::shows_overlays>},
           separator,
           {"Larger interface", {{'=', ctrl}}, [](UiContext& ui) { ++ui.wanted_scale_steps; }},
           {"Smaller interface", {{'-', ctrl}}, [](UiContext& ui) { --ui.wanted_scale_steps; }}}};
}

Menu camera_menu() {
  return {"Camera",
          {{"Scene camera", {{'0'}, {GLFW_KEY_KP_0}}, [](UiContext& ui) { ui.workspace.viewpoint.choose({}); }},
           {"Next camera", {{'N'}}, call<view_next_camera>},
           {"Set the camera to the view", {{'0', ctrl | alt}, {GLFW_KEY_KP_0, ctrl | alt}}, call<set_camera_to_view>},
           {"Add the view to the cameras", {{'N', shift}}, call<add_view_to_cameras>},
           {"Navigating moves the camera",
            {{'L'}},
            call<toggle_camera_lock>,
            nullptr,
            [](const UiContext& ui) { return ui.workspace.viewpoint.moves_camera; }},
           separator,
           {"Focus by a click", {{'F', ctrl}}, [](UiContext& ui) { ui.waiting_tool = WaitingTool::focus; }},
           {"Focus on the selection", {{'F', shift}}, call<focus_on_selection>, has_selection}}};
}

Menu animation_menu() {
  return {"Animation",
          {{"Timeline",
            {{'T'}},
            [](UiContext& ui) { ui.shows_timeline = !ui.has_timeline(); },
            nullptr,
            [](const UiContext& ui) { return ui.has_timeline(); }},
           separator,
           {"Play",
            {{GLFW_KEY_SPACE, shift}},
            toggle_playing,
            nullptr,
            [](const UiContext& ui) { return ui.workspace.playhead.is_playing(); }},
           {"Next frame", {{GLFW_KEY_RIGHT}, {'.'}}, step_frame<1>},
           {"Previous frame", {{GLFW_KEY_LEFT}, {','}}, step_frame<-1>},
           {"First frame", {{GLFW_KEY_LEFT, shift}}, [](UiContext& ui) { ui.workspace.playhead.go_to(0); }},
           separator,
           {"Key the selection", {{'K'}}, call<key_selection>, has_selection},
           {"Key the camera", {{'K', shift}}, call<key_camera>},
           {"Remove the key",
            {{'K', alt}},
            [](UiContext& ui) { change_keys(ui.workspace, std::nullopt); },
            [](const UiContext& ui) { return present_key(ui.workspace) != nullptr; }}}};
}

Menu render_menu() {
  const auto toggle_device_comparison = [](UiContext& ui) {
    RenderController& rendering = ui.workspace.rendering;
    is_comparing(ui) ? rendering.stop_comparing() : rendering.compare_devices();
  };
  return {"Render",
          {{"Render to files…", {{GLFW_KEY_F12}}, toggle<&UiContext::shows_render_dialog>},
           separator,
           {"Switch between CPU and GPU", {{'D'}}, call<switch_device>},
           {"Pause",
            {{GLFW_KEY_SPACE}},
            [](UiContext& ui) { ui.workspace.rendering.is_paused ^= true; },
            nullptr,
            [](const UiContext& ui) { return ui.workspace.rendering.is_paused; }},
           {"Denoise",
            {{'I'}},
            [](UiContext& ui) { ui.workspace.rendering.denoises ^= true; },
            nullptr,
            [](const UiContext& ui) { return ui.workspace.rendering.denoises; }},
           {"Drop the resolution in motion",
            {},
            [](UiContext& ui) { ui.workspace.rendering.drops_resolution ^= true; },
            nullptr,
            [](const UiContext& ui) { return ui.workspace.rendering.drops_resolution; }},
           separator,
           {"Brighter", {{'='}, {GLFW_KEY_KP_ADD}}, call<step_exposure, 1>},
           {"Darker", {{'-'}, {GLFW_KEY_KP_SUBTRACT}}, call<step_exposure, -1>},
           separator,
           {"Trace a pixel's paths",
            {{'P'}},
            toggle<&UiContext::traces_pixels>,
            nullptr,
            is_set<&UiContext::traces_pixels>},
           separator,
           {"Compare", {{'C'}}, toggle_device_comparison, nullptr, is_comparing},
           {"Compare with an image…", {{'C', shift}}, call<&Workspace::ask_to_compare_with_file>},
           {"Difference map",
            {{'M'}},
            toggle<&UiContext::shows_difference>,
            is_comparing,
            is_set<&UiContext::shows_difference>}}};
}

std::string name_of_key(int key) {
  switch (key) {
    case GLFW_KEY_SPACE: return "Space";
    case GLFW_KEY_ESCAPE: return "Esc";
    case GLFW_KEY_DELETE: return "Delete";
    case GLFW_KEY_HOME: return "Home";
    case GLFW_KEY_END: return "End";
    case GLFW_KEY_LEFT: return "Left";
    case GLFW_KEY_RIGHT: return "Right";
    case GLFW_KEY_F1: return "F1";
    case GLFW_KEY_F12: return "F12";
    case GLFW_KEY_KP_DECIMAL: return "Num .";
    case GLFW_KEY_KP_ADD: return "Num +";
    case GLFW_KEY_KP_SUBTRACT: return "Num -";
    default:
      return key >= GLFW_KEY_KP_0 ? fmt::format("Num {}", key - GLFW_KEY_KP_0) : std::string(1, static_cast<char>(key));
  }
}

}  // namespace

void toggle_solid(UiContext& ui) {
  ViewMode& mode = ui.workspace.rendering.mode;
  mode.is_solid = !mode.is_solid;
  mode.pass.reset();
}

bool has_region(const UiContext& ui) {
  return ui.workspace.rendering.mode.region || ui.waiting_tool == WaitingTool::region;
}

void toggle_region(UiContext& ui) {
  ui.waiting_tool = has_region(ui) ? WaitingTool::none : WaitingTool::region;
  ui.workspace.rendering.mode.region.reset();
}

void toggle_playing(UiContext& ui) {
  Playhead& playhead = ui.workspace.playhead;
  ui.shows_timeline = true;
  playhead.is_playing() ? playhead.stop() : playhead.play();
}

const Menu& object_menu() {
  static const Menu menu = make_object_menu();
  return menu;
}

std::span<const Menu> menus() {
  static const std::vector<Menu> all{
      file_menu(),   edit_menu(),
      object_menu(), view_menu(),
      camera_menu(), animation_menu(),
      render_menu(), {"Help", {{"Shortcuts", {{GLFW_KEY_F1}}, toggle<&UiContext::shows_shortcuts>}}}};
  return all;
}

void run_keystroke(UiContext& ui, Keystroke keystroke) {
  for (const Menu& menu : menus()) {
    for (const Command& command : menu.commands) {
      if (std::ranges::count(command.keys, keystroke) > 0 && command.can_run(ui)) return command.run(ui);
    }
  }
}

bool is_file_command(Keystroke keystroke) {
  return std::ranges::any_of(file_menu().commands,
                             [&](const Command& command) { return std::ranges::count(command.keys, keystroke) > 0; });
}

std::string describe(Keystroke keystroke) {
  const auto held = [&](int modifier, const char* name) { return (keystroke.modifiers & modifier) != 0 ? name : ""; };
  return fmt::format("{}{}{}{}", held(ctrl, "Ctrl+"), held(alt, "Alt+"), held(shift, "Shift+"),
                     name_of_key(keystroke.key));
}

}  // namespace twinray::viewer
