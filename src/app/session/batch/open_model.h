#pragma once

#include "app/session/batch/plan.h"
#include "app/session/setup/open_scene.h"

namespace twinray {

/// Opens one of a batch's models with the plan's scene_options() for it, gives it its class and its exposure, and
/// leaves out any sky dome unless it keeps its lights. Throws InputError.
OpenedScene open_model(const BatchModel& model, const BatchPlan& plan, const SceneOptions& options);

}  // namespace twinray
