#pragma once

#include "app/session/comparison/options.h"
#include "app/session/setup/exit_status.h"
#include "app/session/setup/options.h"
#include "scene/io/save.h"

namespace twinray::cli {

/// `render --compare`: renders a scene on both devices and says whether the images are the same.
ExitStatus compare_command(const RenderOptions& options, DiffOptions diff);

/// `render diff`: compares the image at `paths[1]` with the reference at `paths[0]`.
ExitStatus diff_command(const std::array<std::filesystem::path, 2>& paths, const DiffOptions& options);

struct TraceOptions {
  glm::uvec2 pixel{0};
  std::optional<uint32_t> sample;
  bool as_json = false;
};

/// `render trace`: prints the paths of one pixel.
ExitStatus trace_command(const RenderOptions& options, const TraceOptions& trace);

/// `render selftest`: checks each device's arithmetic, and its images against pinned hashes and known answers.
ExitStatus selftest_command(const RenderOptions& options);

/// `render info`: says what a scene holds.
ExitStatus info_command(const SceneOptions& options, bool as_json);

/// `render convert`: writes a scene, with the options' settings in place of its own, as scene.json.
ExitStatus convert_command(const RenderOptions& options, const std::filesystem::path& output, Assets assets);

}  // namespace twinray::cli
