#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/viewer/workspace/messages.h"
#include "base/field.h"

namespace twinray::viewer {

inline constexpr Range ui_scales{0.5, 4};

struct PanelSizes {
  float ui_scale = 0;           ///< If 0, the desktop's.
  float sidebar_width = 360;    ///< At a UI scale of 1.
  float tree_fraction = 0.33f;  ///< Of the sidebar's height.
};

/// What the viewer remembers from one run to the next. Its file has the panels' sizes on the first line, and a recent
/// file on each of the others. If that is damaged, the defaults apply.
class Preferences {
 public:
  /// Returns twinray/viewer.txt in the user's XDG state folder, if there is one.
  static std::optional<std::filesystem::path> default_path();

  /// With no path, nothing is read or written.
  Preferences(std::optional<std::filesystem::path> path, Notices& notices);

  PanelSizes panels;

  /// The files that were opened or saved last, the newest first.
  const std::vector<std::filesystem::path>& recent_files() const { return recent_; }

  void add_recent_file(const std::filesystem::path& file);

  /// Writes the file. It keeps the recent files that other windows have added. A failure becomes a notice.
  void save();

 private:
  /// Reads the recent files, and returns the sizes.
  PanelSizes read();
  void write();

  std::optional<std::filesystem::path> path_;
  Notices& notices_;
  std::vector<std::filesystem::path> recent_;
};

}  // namespace twinray::viewer
