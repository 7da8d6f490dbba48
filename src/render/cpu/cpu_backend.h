#pragma once

#include <memory>

#include "render/device/backend.h"

namespace twinray {

/// As Backend::record(), for which the CPU needs no back end. It always checks indices.
std::vector<kernel::PathRecord> record_on_cpu(const kernel::SceneView& scene, const WorkTile& pass);

/// Reads the flat scene in place, and traces on all threads of the caller's oneTBB arena.
std::unique_ptr<Backend> make_cpu_backend(bool checks_indices = false);

}  // namespace twinray
