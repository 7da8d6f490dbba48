#pragma once

#include <span>

#include "app/viewer/ui/common/ui_context.h"

// Every command is listed once. The menus, the keys and the list of shortcuts all come from that list.

namespace twinray::viewer {

struct Command {
  const char* label;  ///< Null for a separator.
  std::vector<Keystroke> keys;
  void (*run)(UiContext&) = nullptr;
  bool (*is_available)(const UiContext&) = nullptr;  ///< Null if the command is always available.
  bool (*is_on)(const UiContext&) = nullptr;         ///< Null unless the command is a toggle.

  bool can_run(const UiContext& ui) const { return is_available == nullptr || is_available(ui); }
};

struct Menu {
  const char* name;
  std::vector<Command> commands;
};

std::span<const Menu> menus();

/// The commands for the selected node.
const Menu& object_menu();

// The commands that have buttons too.
void toggle_solid(UiContext& ui);
void toggle_playing(UiContext& ui);

/// Clears the region, or else waits for one to be dragged.
void toggle_region(UiContext& ui);
bool has_region(const UiContext& ui);

/// Runs the command that the keystroke stands for, if there is one.
void run_keystroke(UiContext& ui, Keystroke keystroke);

bool is_file_command(Keystroke keystroke);

/// Returns a keystroke's name, such as "Ctrl+Shift+S".
std::string describe(Keystroke keystroke);

}  // namespace twinray::viewer
