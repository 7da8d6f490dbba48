#pragma once

#include "app/cli/common/exit_status.h"
#include "app/cli/common/options.h"

namespace twinray::cli {

/// `render`: renders a scene and saves the images.
ExitStatus render_command(const RenderOptions& options);

/// `render --compare`: renders a scene on both devices and says whether the images are the same.
ExitStatus compare_command(const RenderOptions& options);

/// `render info`: says what a scene holds.
ExitStatus info_command(const SceneOptions& options, bool as_json);

/// `render convert`: writes a scene, with the options' settings in place of its own, as scene.json.
ExitStatus convert_command(const RenderOptions& options, const std::filesystem::path& output);

}  // namespace twinray::cli
