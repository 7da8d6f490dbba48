#include "render/guiding/guide_trainer.h"

#include <tbb/parallel_for.h>

#include "base/stopwatch.h"

namespace twinray {
namespace {

constexpr uint32_t max_cells = 1U << 14;
static_assert(max_cells <= UINT16_MAX);

constexpr uint32_t epochs = 5;

/// An octant gets a cell of its own once it has seen this many vertices.
constexpr float vertices_to_divide = 1000;

/// Training takes three paths for every two pixels, within these limits, so its cost keeps in proportion to the image.
constexpr uint32_t min_training_paths = 1U << 14;
constexpr uint32_t max_training_paths = 1U << 22;

}  // namespace

GuideTrainer::GuideTrainer(const FlatScene& scene, FlatGuide& guide, bool checks_indices)
    : scene_(scene), guide_(guide), checks_indices_(checks_indices), is_finished_(!may_be_guided(scene.constants)) {
  guide.constants = {};
  guide.nodes.resize(0);
  guide.cells.resize(0);
}

void GuideTrainer::advance(Backend& device, double seconds) {
  const Stopwatch stopwatch;
  if (!is_finished_ && nodes_.empty()) {
    const std::optional<Pilot> pilot = run_pilot(scene_, checks_indices_);
    is_finished_ = !pilot;
    if (is_finished_) return;
    start(*pilot);
    device.upload(scene_);
  }

  if (std::exchange(sized_for_, &device) != &device) run_sizer_ = {};
  while (!is_finished_) {
    const uint64_t asked = run_sizer_.size_for(seconds - stopwatch.seconds(), device.initial_tile_size() / 4);
    run_.count = static_cast<uint32_t>(min<uint64_t>(asked, run_.epoch_size - run_.first));
    const Stopwatch tracing;
    device.train_guide(run_, sums_);
    run_sizer_.record(asked, run_.count, tracing.seconds());
    if ((run_.first += run_.count) == run_.epoch_size) {
      finish_epoch();
      device.upload(scene_);
    }
    if (stopwatch.seconds() > seconds * 0.75) return;
  }
}

void GuideTrainer::start(const Pilot& pilot) {
  epochs_left_ = epochs;
  const uint32_t paths = clamp(scene_.constants.camera.pixel_count() / 2 * 3, min_training_paths, max_training_paths);
  run_ = {.epoch_start = Pilot::paths, .epoch_size = paths / ((1U << epochs_left_) - 1)};
  guide_.constants = pilot.constants;
  nodes_.resize(kernel::Side::count);
  parents_.assign(nodes_.size(), kernel::none);
  depths_.resize(nodes_.size());

  // The pilot's vertices divide the cells as far as the first epoch's would.
  constexpr float least_pilot_vertices = 16;
  const float least =
      max(vertices_to_divide * Pilot::paths / static_cast<float>(run_.epoch_size), least_pilot_vertices);
  do {
    totals_.assign(nodes_.size(), {});
    const kernel::GuideView view{pilot.constants, {nodes_.data(), static_cast<uint32_t>(nodes_.size())}};
    for (const Pilot::Vertex& vertex : pilot.vertices) {
      const auto [cell, octant, depth] = kernel::GuideLocation::of(view, vertex.position, vertex.side);
      CountPair& counts = totals_[cell].octants[octant / 2];
      ++(octant % 2 == 0 ? counts.first : counts.second);
    }
  } while (divide_cells(least));

  totals_.assign(nodes_.size(), {});
  sums_.resize(nodes_.size());
  guide_.nodes.assign(nodes_);
  guide_.cells.assign(fit_cells(totals_, parents_, 0).cells);
}

void GuideTrainer::finish_epoch() {
  tbb::parallel_for(size_t{0}, sums_.size(),
                    [&](size_t cell) { add_epoch(totals_[cell], std::exchange(sums_[cell], {})); });
  is_finished_ = --epochs_left_ == 0;
  if (!is_finished_) divide_cells(vertices_to_divide);

  const FittedCells fitted = fit_cells(totals_, parents_, run_.epoch_size);
  guide_.constants.shadow_gain = fitted.shadow_gain * guide_.constants.inverse_unit;
  guide_.nodes.assign(nodes_);
  guide_.cells.assign(fitted.cells);

  run_ = {.epoch_start = run_.epoch_start + run_.epoch_size, .epoch_size = 2 * run_.epoch_size};
  sums_.resize(nodes_.size());
  if (!is_finished_) return;
  totals_ = {};
  sums_ = {};
}

bool GuideTrainer::divide_cells(float least_vertices) {
  const auto before = static_cast<uint32_t>(nodes_.size());
  for (uint32_t index = 0; index < 8 * before && nodes_.size() < max_cells; ++index) {
    const uint32_t cell = index / 8;
    const CountPair counts = totals_[cell].octants[index % 8 / 2];
    const float vertices = index % 2 == 0 ? counts.first : counts.second;
    if (vertices < least_vertices || nodes_[cell].children[index % 8] != 0 ||
        depths_[cell] == kernel::GuideLocation::max_depth)
      continue;
    nodes_[cell].children[index % 8] = static_cast<uint16_t>(nodes_.size());
    nodes_.push_back({});
    parents_.push_back(cell);
    depths_.push_back(depths_[cell] + 1);
  }
  totals_.resize(nodes_.size());
  return nodes_.size() > before;
}

}  // namespace twinray
