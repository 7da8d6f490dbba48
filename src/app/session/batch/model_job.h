#pragma once

#include "app/session/batch/outcome.h"
#include "app/session/batch/plan.h"
#include "app/session/batch/pools.h"

namespace twinray {

/// Renders a model and writes all of its files, unless an earlier run has. A bad model, or a file that cannot be
/// written, gives a failed outcome. A failure of the device, or a lack of memory, is thrown.
///
/// `pools` is called only when there is something to render, and may wait for the device to start. Any thread may call
/// `on_progress`, with the fraction of the images that are written.
Outcome render_model(const BatchModel& model, const BatchPlan& plan, const std::function<Pools&()>& pools,
                     const std::function<void(double)>& on_progress);

}  // namespace twinray
