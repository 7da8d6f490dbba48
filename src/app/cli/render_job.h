#pragma once

#include "app/cli/common/options.h"
#include "app/cli/common/outcome.h"

namespace twinray::cli {

/// What SIGINT and SIGTERM do once there are samples.
enum class OnSignal : uint8_t { exit_at_once, return_what_there_is };

/// Renders the scene, and tells the user how it is going.
Outcome run_render_job(const Scene& scene, Renderer& renderer, const RenderOptions& options, OnSignal on_signal);

}  // namespace twinray::cli
