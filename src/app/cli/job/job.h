#pragma once

#include <functional>

#include "app/api/checkpoint.h"
#include "app/cli/common/exit_status.h"
#include "app/cli/job/options.h"

namespace twinray::cli {

/// Gives a renderer that has no scene yet further workers.
using Recruiter = std::function<void(Renderer&, const Fingerprint&)>;

/// `render`: renders a scene, from its checkpoint if there is one, and saves the images.
ExitStatus run_job(RenderOptions options, JobOptions job, const Recruiter& recruit = {});

/// The job's scope, with the variance if it saves anything but a plain image.
Scope scope_of(const RenderOptions& options, const JobOptions& job);

/// `render merge`: adds up checkpoints, and saves the images.
ExitStatus run_merge(std::span<const std::filesystem::path> parts, const RenderOptions& options, const JobOptions& job);

/// Warns if a checkpoint is from another release.
void note_release_of(const Checkpoint& checkpoint, const std::filesystem::path& path);

}  // namespace twinray::cli
