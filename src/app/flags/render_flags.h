#pragma once

#include <string>
#include <vector>

#include "app/flags/argument_parser.h"
#include "app/session/setup/options.h"

// The flags that the programs share. The options that they fill in must outlive the parsing.

namespace twinray {

/// Adds the flags for all of RenderOptions: the output, loading, device, settings and display flags below.
void add_render_flags(Command& command, RenderOptions& options);

/// Adds --output, --stats and --quiet.
void add_output_flags(Command& command, RenderOptions& options);

void add_quiet_flag(Command& command, RenderOptions& options);

/// Adds SCENE, --strict, --threads and the import flags, for any command that loads a scene.
void add_loading_flags(Command& command, RenderOptions& options);

/// Adds --gpu, --cpu, --gpu-memory and --check under the heading `group`.
void add_device_flags(Command& command, RenderOptions& options,
                      const std::string& group = "Device (by default the GPU if it is usable, else the CPU)");

/// Adds the flags that override the scene's render settings, such as --size and --spp.
void add_settings_flags(Command& command, SceneOptions& scene);

/// Adds the tone mapping flags and --debug-view.
void add_display_flags(Command& command, SceneOptions& scene);

/// After parsing, returns the import and settings flags that were given, as arguments for another command. These flags
/// decide what a sample sees, so `render trace` needs them to replay one.
std::vector<std::string> scene_flags_of(const Command& command);

}  // namespace twinray
