#pragma once

#include <span>

#include "render/kernel/guiding/training.h"

// Turns the statistics that training paths have gathered into the guide's cells.

namespace twinray {

/// Two counts, as floats.
struct CountPair {
  float first, second;
};

/// The statistics of one cell and all of its descendants, over all epochs so far.
using CellTotals = kernel::CellStatistics<float, CountPair>;

/// Adds an epoch's sums to the totals, and uses them up. Where older epochs mislead, they fade. In `nodes`, a cell must
/// come before its children.
void add_epoch(std::span<CellTotals> totals, std::span<kernel::CellSums> sums,
               std::span<const kernel::GuideNode> nodes);

/// Fits every cell to its totals. One that has few borrows from its parent. `paths` is the size of the last epoch.
/// Returns the `shadow_gain` of GuideConstants, in the guide's unit of light.
float fit_cells(std::span<const CellTotals> totals, std::span<const kernel::GuideNode> nodes, uint32_t paths,
                std::span<kernel::GuideCell> cells);

}  // namespace twinray
