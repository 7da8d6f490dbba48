#pragma once

#include "render/kernel/lights/glass_portals.h"
#include "scene/query/glass.h"

namespace twinray {

/// Pairs the slightly rough glass with the small lights that may shine through it, and returns the pairs that carry
/// most light. The scene must have its lights.
std::vector<kernel::GlassPortal> make_glass_portals(std::span<const GlassShape> shapes, const kernel::SceneView& scene);

/// Returns a portal with its intensity lowered if opaque surfaces hide most of its glass from its light.
kernel::GlassPortal dimmed_by_shadows(kernel::GlassPortal portal, const kernel::SceneView& scene);

}  // namespace twinray
