#pragma once

#include <span>
#include <vector>

#include "render/kernel/guiding/training.h"

// Turns the statistics that training paths have gathered into the guide's cells.

namespace twinray {

/// Two counts, as floats.
struct CountPair {
  float first, second;
};

/// The statistics of one cell, over all epochs so far.
using CellTotals = kernel::CellStatistics<float, CountPair>;

/// Adds an epoch's sums to a cell's totals. Where older epochs mislead, they fade.
void add_epoch(CellTotals& totals, const kernel::CellSums& sums);

/// The guide's cells, fitted to the statistics.
struct FittedCells {
  std::vector<kernel::GuideCell> cells;
  float shadow_gain = 0;  ///< For GuideConstants, in the guide's unit of light.
};

/// Fits every cell. A cell's statistics include those of its descendants, and one that has few borrows from its parent,
/// which must come before it. `parents` has `none` for the roots. `paths` is the size of the last epoch.
FittedCells fit_cells(std::vector<CellTotals> totals, std::span<const uint32_t> parents, uint32_t paths);

}  // namespace twinray
