#pragma once

#include "app/session/setup/options.h"

namespace twinray::viewer {

/// The viewer's command line.
struct Options : RenderOptions {
  bool exits_when_done = false;
  bool compares_devices = false;
  bool denoises = false;
  bool uses_interop = true;
  bool drops_resolution = true;
  std::optional<std::filesystem::path> reference;  ///< An image to compare with.

  std::optional<ImageSize> window_size;
  std::optional<float> ui_scale;                     ///< If absent, the desktop's.
  std::optional<std::filesystem::path> preferences;  ///< The file that keeps them. If absent, they are not kept.
};

}  // namespace twinray::viewer
