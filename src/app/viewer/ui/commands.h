#pragma once

#include <span>

#include "app/viewer/ui/desk.h"

// Every command is listed once. The menus, the keys and the list of shortcuts all come from that list.

namespace twinray::viewer {

struct Command {
  const char* label;  ///< Null for a line between groups.
  std::vector<Keystroke> keys;
  void (*run)(Desk&) = nullptr;
  bool (*is_available)(const Desk&) = nullptr;  ///< Null if it always is.
  bool (*is_on)(const Desk&) = nullptr;         ///< For a switch.

  bool can_run(const Desk& desk) const { return is_available == nullptr || is_available(desk); }
};

struct Menu {
  const char* name;
  std::vector<Command> commands;
};

std::span<const Menu> menus();

/// The commands for the selected node.
const Menu& object_menu();

/// Runs the command that the keystroke stands for, if there is one.
void run_keystroke(Desk& desk, Keystroke keystroke);

bool is_file_command(Keystroke keystroke);

/// Such as "Ctrl+Shift+S".
std::string describe(Keystroke keystroke);

}  // namespace twinray::viewer
