#include "render/guiding/cell_fitting.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace twinray {
namespace {

using kernel::DirectionHistogram;
using kernel::none;

/// Adds `from` to `to`, member by member. value() and pair() turn its sums and counts into floats.
void add_members(CellTotals& to, const auto& from, auto value, auto pair) {
  const auto add_sums = [&](auto& sums, const auto& more) {
    for (size_t index = 0; index < std::size(sums); ++index) sums[index] += value(more[index]);
  };
  const auto add_pair = [&](CountPair& counts, const auto& more) {
    counts = {counts.first + pair(more).first, counts.second + pair(more).second};
  };
  add_sums(to.bins, from.bins);
  for (uint32_t index = 0; index < kernel::bsdf_classes; ++index) {
    CellTotals::OfClass& own = to.classes[index];
    const auto& other = from.classes[index];
    add_pair(own.vertices, other.vertices);
    own.direct += value(other.direct);
    own.indirect += value(other.indirect);
    own.indirect_squared += value(other.indirect_squared);
    own.indirect_cost += value(other.indirect_cost);
    add_sums(own.second_moments, other.second_moments);
  }
  for (size_t index = 0; index < std::size(to.shadow_rays); ++index)
    add_pair(to.shadow_rays[index], from.shadow_rays[index]);
  for (size_t index = 0; index < std::size(to.octants); ++index) add_pair(to.octants[index], from.octants[index]);
  to.variance += value(from.variance);
  to.cost += value(from.cost);
}

/// What a cell is estimated to be like, which its children start from.
struct Estimate {
  struct OfClass {
    float direct = 0, indirect = 0, indirect_squared = 0, indirect_cost = 0;
    float guided_fraction = 0;
  };

  std::array<float, DirectionHistogram::bins> probabilities;
  std::array<OfClass, kernel::bsdf_classes> classes;
  Vec3 visibility{1};

  Estimate() { probabilities.fill(1.0f / DirectionHistogram::bins); }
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

void refine_histogram(Estimate& estimate, CellTotals& totals) {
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

void refine_class(Estimate::OfClass& estimate, const CellTotals::OfClass& sums) {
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

void refine(Estimate& estimate, CellTotals& totals) {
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
    cdf.starts[index] =
        static_cast<uint16_t>(index + static_cast<uint32_t>(fraction * (65536 - DirectionHistogram::side)));
    before += weights[index];
  }
  return total;
}

/// `budget` is the cost of a path over its variance. A continuation whose second moment and cost have a lower ratio
/// than the whole path's is worth only a fraction of a sample.
kernel::GuideCell cell_of(const Estimate& estimate, float budget) {
  // A light that no training path has seen from a cell may still light a corner of it.
  constexpr float least_visibility = 0.01f;

  kernel::GuideCell cell{};
  std::array<float, DirectionHistogram::side> rows{};
  for (uint32_t row = 0; row < DirectionHistogram::side; ++row)
    rows[row] = write_cdf(&estimate.probabilities[row * DirectionHistogram::side], cell.histogram.columns[row]);
  write_cdf(rows.data(), cell.histogram.rows);
  for (uint32_t index = 0; index < kernel::bsdf_classes; ++index) {
    const Estimate::OfClass& known = estimate.classes[index];
    const float gain = known.indirect_cost > 0 && budget > 0
                           ? max(sqrt(known.indirect_squared / known.indirect_cost * budget), 1e-6f)
                           : 0;
    cell.params[index] = {known.guided_fraction, known.direct + known.indirect, gain};
  }
  cell.visibility = sqrt(max(estimate.visibility, Vec3(least_visibility)));
  return cell;
}

}  // namespace

void add_epoch(CellTotals& totals, const kernel::CellSums& sums) {
  // The second moments were found with older histograms, and the path's variance and cost with an older guide.
  for (CellTotals::OfClass& of_class : totals.classes) {
    for (float& moment : of_class.second_moments) moment /= 4;
  }
  totals.variance = totals.cost = 0;
  add_members(
      totals, sums, [](kernel::TrainingSum sum) { return sum.value(); },
      [](kernel::TrainingCounts counts) { return CountPair{counts.first(), counts.second()}; });
}

FittedCells fit_cells(std::vector<CellTotals> totals, std::span<const uint32_t> parents, uint32_t paths) {
  // Stratified samples have less variance than training measures, so roulette is milder than the theory would have it.
  constexpr float caution = 2;

  float variance = 0;
  auto cost = static_cast<float>(paths * kernel::cost_of_bounce);
  for (const CellTotals& cell : totals) {
    variance += cell.variance;
    cost += cell.cost;
  }
  const float budget = variance > 0 ? square(caution) * cost / variance : 0;

  std::vector<std::vector<uint32_t>> generations(1);
  std::vector<uint32_t> depths(totals.size());
  for (uint32_t cell = 0; cell < totals.size(); ++cell) {
    if (parents[cell] != none) depths[cell] = depths[parents[cell]] + 1;
    generations.resize(std::max<size_t>(generations.size(), depths[cell] + 1));
    generations[depths[cell]].push_back(cell);
  }
  for (size_t cell = totals.size(); cell-- > kernel::Side::count;)
    add_members(totals[parents[cell]], totals[cell], std::identity(), std::identity());

  FittedCells fitted{std::vector<kernel::GuideCell>(totals.size()), sqrt(budget / kernel::cost_of_shadow_ray)};
  std::vector<Estimate> estimates(totals.size());
  for (const std::vector<uint32_t>& generation : generations) {
    tbb::parallel_for(size_t{0}, generation.size(), [&](size_t index) {
      const uint32_t cell = generation[index];
      if (parents[cell] != none) estimates[cell] = estimates[parents[cell]];
      refine(estimates[cell], totals[cell]);
      fitted.cells[cell] = cell_of(estimates[cell], budget);
    });
  }
  return fitted;
}

}  // namespace twinray
