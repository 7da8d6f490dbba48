#include "render/guiding/cell_fitting.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace twinray {
namespace {

using kernel::DirectionHistogram;

void add_to_totals(CellTotals& to, const kernel::CellSums& from) {
  const auto add_each = [](auto& sums, const auto& more) {
    for (size_t index = 0; index < std::size(sums); ++index) sums[index] += more[index].value();
  };
  const auto add_pair = [](CountPair& counts, kernel::TrainingCounts more) {
    counts = {counts.first + more.first(), counts.second + more.second()};
  };
  add_each(to.bins, from.bins);
  for (uint32_t index = 0; index < kernel::bsdf_classes; ++index) {
    CellTotals::OfClass& own = to.classes[index];
    const kernel::CellSums::OfClass& other = from.classes[index];
    add_pair(own.vertices, other.vertices);
    own.direct += other.direct.value();
    own.indirect += other.indirect.value();
    own.indirect_squared += other.indirect_squared.value();
    own.indirect_cost += other.indirect_cost.value();

    // The earlier second moments were found with older histograms.
    for (float& moment : own.second_moments) moment /= 4;
    add_each(own.second_moments, other.second_moments);
  }
  for (size_t index = 0; index < std::size(to.shadow_rays); ++index)
    add_pair(to.shadow_rays[index], from.shadow_rays[index]);
  to.variance = from.variance.value();
  to.cost = from.cost.value();
}

/// Adds a child's sums to its parent's. Every member is a 64-bit integer that adds up as it is.
void add_to_parent(kernel::CellSums& parent, const kernel::CellSums& child) {
  using Integers = std::array<uint64_t, sizeof(kernel::CellSums) / sizeof(uint64_t)>;
  auto total = std::bit_cast<Integers>(parent);
  std::ranges::transform(total, std::bit_cast<Integers>(child), total.begin(), std::plus());
  parent = std::bit_cast<kernel::CellSums>(total);
}

/// What a cell is estimated to be like, which its children start from.
struct CellEstimate {
  struct OfClass {
    float direct = 0, indirect = 0, indirect_squared = 0, indirect_cost = 0;
    float guided_fraction = 0;
  };

  std::array<float, DirectionHistogram::bins> probabilities;
  std::array<OfClass, kernel::bsdf_classes> classes;
  Vec3 visibility{1};

  CellEstimate() { probabilities.fill(1.0f / DirectionHistogram::bins); }
};

/// The mean of `count` samples that add up to `sum`, and of `borrowed` more whose mean is `prior`.
float blend(float sum, float count, float prior, float borrowed) {
  return count > 0 ? (sum + borrowed * prior) / (count + borrowed) : prior;
}

/// Blurs a histogram a little, since light that is near the edge of a bin also arrives in the next.
void blur(float (&weights)[DirectionHistogram::bins]) {
  constexpr float neighbour_weight = 0.15f;
  for (const uint32_t step : {1U, DirectionHistogram::side}) {
    const auto before = std::to_array(weights);
    for (uint32_t bin = 0; bin < DirectionHistogram::bins; ++bin) {
      const uint32_t along = bin / step % DirectionHistogram::side;
      weights[bin] += neighbour_weight * (before[along > 0 ? bin - step : bin] +
                                          before[along + 1 < DirectionHistogram::side ? bin + step : bin]);
    }
  }
}

void refine_histogram(CellEstimate& estimate, CellTotals& totals) {
  // A cell with this many vertices trusts itself as much as its parent.
  constexpr float borrowed_vertices = 2000;

  blur(totals.bins);
  const float total = std::accumulate(std::begin(totals.bins), std::end(totals.bins), 0.0f);
  if (!(total > 0)) return;
  float vertices = 0;
  for (const CellTotals::OfClass& sums : totals.classes) vertices += sums.vertices.second;
  const float trust = vertices / (vertices + borrowed_vertices);
  for (uint32_t bin = 0; bin < DirectionHistogram::bins; ++bin)
    estimate.probabilities[bin] = (1 - trust) * estimate.probabilities[bin] + trust / total * totals.bins[bin];
}

void refine_class(CellEstimate::OfClass& estimate, const CellTotals::OfClass& sums) {
  constexpr float least_survivors = 20;
  constexpr float borrowed_survivors = 50;
  constexpr float least_to_choose_fraction = 200;

  const auto [vertices, survivors] = sums.vertices;
  const float borrowed = estimate.indirect_cost > 0 ? borrowed_survivors : 0;
  if (survivors + borrowed < least_survivors) return;
  estimate.direct = blend(sums.direct, vertices, estimate.direct, borrowed);
  estimate.indirect = blend(sums.indirect, survivors, estimate.indirect, borrowed);
  estimate.indirect_squared = blend(sums.indirect_squared, survivors, estimate.indirect_squared, borrowed);
  estimate.indirect_cost = blend(sums.indirect_cost, survivors, estimate.indirect_cost, borrowed);
  if (survivors < least_to_choose_fraction || !(sums.second_moments[0] > 0)) return;

  const auto best = std::ranges::min_element(sums.second_moments) - std::begin(sums.second_moments);
  estimate.guided_fraction = kernel::guided_fraction_step * static_cast<float>(best);
}

void refine(CellEstimate& estimate, CellTotals totals) {
  constexpr float borrowed_shadow_rays = 20;
  refine_histogram(estimate, totals);
  for (uint32_t index = 0; index < kernel::bsdf_classes; ++index)
    refine_class(estimate.classes[index], totals.classes[index]);
  for (int group = 0; group < 3; ++group) {
    const auto [traced, arrived] = totals.shadow_rays[group];
    estimate.visibility[group] = blend(arrived, traced, estimate.visibility[group], borrowed_shadow_rays);
  }
}

/// Quantises a row of weights to a CDF in which every interval has a width. Returns their sum.
float write_cdf(const float* weights, DirectionHistogram::Cdf& cdf) {
  const float total = std::accumulate(weights, weights + DirectionHistogram::side, 0.0f);
  float before = 0;
  for (uint32_t index = 0; index < DirectionHistogram::side; ++index) {
    const float fraction = total > 0 ? min(before / total, 1.0f) : static_cast<float>(index) / DirectionHistogram::side;
    cdf.pairs[index / 2] |= (index + static_cast<uint32_t>(fraction * (65536 - DirectionHistogram::side)))
                            << (index % 2 * 16);
    before += weights[index];
  }
  return total;
}

/// `budget` is the cost of a path over its variance. A continuation whose second moment and cost have a lower ratio
/// than the whole path's is worth only a fraction of a sample.
kernel::GuideCell cell_of(const CellEstimate& estimate, float budget) {
  // A light that no training path has seen from a cell may still light a corner of it.
  constexpr float least_visibility = 0.01f;

  kernel::GuideCell cell{};
  std::array<float, DirectionHistogram::side> rows{};
  for (uint32_t row = 0; row < DirectionHistogram::side; ++row)
    rows[row] = write_cdf(&estimate.probabilities[row * DirectionHistogram::side], cell.histogram.columns[row]);
  write_cdf(rows.data(), cell.histogram.rows);
  cell.histogram.copy_row_widths();
  const UVec3 visibility(sqrt(max(estimate.visibility, Vec3(least_visibility))) * 255.0f);
  for (uint32_t index = 0; index < kernel::bsdf_classes; ++index) {
    const CellEstimate::OfClass& known = estimate.classes[index];
    const float gain = known.indirect_cost > 0 && budget > 0
                           ? max(sqrt(known.indirect_squared / known.indirect_cost * budget), 1e-6f)
                           : 0;
    cell.params[index] = {known.direct + known.indirect, gain, known.guided_fraction,
                          visibility.x | visibility.y << 8 | visibility.z << 16};
  }
  return cell;
}

/// Fits a cell and all of its descendants.
struct TreeFitter {
  std::span<const CellTotals> totals;
  std::span<const kernel::GuideNode> nodes;
  float budget;
  std::span<kernel::GuideCell> cells;

  void fit(uint32_t cell, CellEstimate estimate) const {
    refine(estimate, totals[cell]);
    cells[cell] = cell_of(estimate, budget);
    const std::span children = nodes[cell].children;
    if (std::ranges::max(children) == 0) return;
    tbb::parallel_for(size_t{0}, children.size(), [&](size_t octant) {
      if (children[octant] != 0) fit(children[octant], estimate);
    });
  }
};

}  // namespace

void add_epoch(std::span<CellTotals> totals, std::span<kernel::CellSums> sums,
               std::span<const kernel::GuideNode> nodes) {
  for (size_t cell = nodes.size(); cell-- > 0;) {
    for (const uint16_t child : nodes[cell].children) {
      if (child != 0) add_to_parent(sums[cell], sums[child]);
    }
  }
  tbb::parallel_for(size_t{0}, sums.size(), [&](size_t cell) { add_to_totals(totals[cell], sums[cell]); });
}

float fit_cells(std::span<const CellTotals> totals, std::span<const kernel::GuideNode> nodes, uint32_t paths,
                std::span<kernel::GuideCell> cells) {
  // Stratified samples have less variance than training measures, so roulette is milder than the theory would have it.
  constexpr float caution = 2;

  float variance = 0;
  auto cost = static_cast<float>(paths * kernel::cost_of_bounce);
  for (const CellTotals& root : totals.first(kernel::Side::count)) {
    variance += root.variance;
    cost += root.cost;
  }
  const TreeFitter fitter{totals, nodes, variance > 0 ? square(caution) * cost / variance : 0, cells};
  tbb::parallel_for(0U, kernel::Side::count, [&](uint32_t root) { fitter.fit(root, {}); });
  return sqrt(fitter.budget / kernel::cost_of_shadow_ray);
}

}  // namespace twinray
