#include "render/guiding/guide_trainer.h"

#include "base/huge_pages.h"
#include "base/stopwatch.h"

namespace twinray {
namespace {

constexpr uint32_t epochs = 5;

/// An octant gets a cell of its own once it has seen this many vertices.
constexpr float vertices_to_divide = 1500;

/// Training takes three paths for every two pixels, within these limits, so its cost keeps in proportion to the image.
constexpr uint32_t min_training_paths = 1U << 14;
constexpr uint32_t max_training_paths = 1U << 22;

}  // namespace

GuideTrainer::GuideTrainer(const FlatScene& scene, FlatGuide& guide, bool checks_indices)
    : scene_(scene),
      revision_(scene.revision()),
      constants_(scene.constants),
      guide_(guide),
      checks_indices_(checks_indices),
      is_finished_(!may_be_guided(scene.constants)) {
  guide.constants = {};
  guide.nodes.resize(0);
  guide.cells.resize(0);
}

bool GuideTrainer::is_outdated() const {
  kernel::SceneConstants now = scene_.constants;
  now.film = constants_.film;
  return scene_.revision() != revision_ || now != constants_;
}

void GuideTrainer::advance(Backend& device, double seconds) {
  const Stopwatch stopwatch;
  if (!is_finished_ && cells_.nodes.empty()) {
    const std::optional<Pilot> pilot = run_pilot(scene_.view(), checks_indices_);
    is_finished_ = !pilot;
    if (is_finished_) return;
    start(*pilot);
    device.upload(scene_);
  }

  if (std::exchange(sized_for_, &device) != &device) run_sizer_ = {};
  while (!is_finished_) {
    const uint64_t asked = run_sizer_.size_for(seconds - stopwatch.seconds(), device.initial_tile_size() / 4);
    run_.count = static_cast<uint32_t>(clamp<uint64_t>(asked / run_.sample_count, 1, run_.epoch_pixels - run_.first));
    const Stopwatch tracing;
    try {
      device.train_guide(run_, cells_.sums);
    } catch (...) {
      run_.first = 0;
      throw;
    }
    run_sizer_.record(asked, run_.paths(), tracing.seconds());
    run_.first += run_.count;
    if (run_.first == run_.epoch_pixels) {
      finish_epoch();
      device.upload(scene_);
    }
    if (stopwatch.seconds() > seconds * 0.75) return;
  }
}

void GuideTrainer::start(const Pilot& pilot) {
  epochs_left_ = epochs;
  const uint32_t paths = clamp(scene_.constants.camera.pixel_count() / 2 * 3, min_training_paths, max_training_paths);
  epoch_paths_ = paths / ((1U << epochs_left_) - 1);
  run_ = {.image_pixels = scene_.constants.camera.pixel_count(), .first_sample = Pilot::paths};
  run_ = run_.next_epoch(epoch_paths_);
  guide_.constants = pilot.constants;
  cells_.nodes.resize(kernel::Side::count);
  cells_.depths.resize(kernel::Side::count);

  // In a virtual machine, touching fresh pages can take longer than all the rest of training. So the arrays never move.
  const auto reserve = [&]<typename T>(std::vector<T>& array) {
    array.reserve(kernel::max_guide_cells);
    if (paths > 1U << 18) prefer_huge_pages(array.data(), array.capacity() * sizeof(T));
  };
  reserve(cells_.totals);
  reserve(cells_.sums);
  reserve(cells_.fitted);

  // The pilot's vertices divide the cells as far as the first epoch's would.
  constexpr float least_pilot_vertices = 16;
  const float least = max(vertices_to_divide * Pilot::paths / static_cast<float>(epoch_paths_), least_pilot_vertices);
  do {
    cells_.vertices.assign(cells_.nodes.size(), {});
    const kernel::GuideView view{pilot.constants, {cells_.nodes.data(), static_cast<uint32_t>(cells_.nodes.size())}};
    for (const Pilot::Vertex& vertex : pilot.vertices) {
      const auto [cell, octant, depth] = kernel::GuideLocation::of(view, vertex.position, vertex.side);
      ++cells_.vertices[cell][octant];
    }
  } while (divide_cells(least));
  cells_.vertices.assign(cells_.nodes.size(), {});
  fit(0);
}

void GuideTrainer::finish_epoch() {
  for (size_t index = 0; index < 8 * cells_.nodes.size(); ++index) {
    const kernel::TrainingCounts counts = cells_.sums[index / 8].octants[index % 8 / 2];
    cells_.vertices[index / 8][index % 8] += index % 2 == 0 ? counts.first() : counts.second();
  }
  add_epoch(cells_.totals, cells_.sums, cells_.nodes);
  is_finished_ = --epochs_left_ == 0;
  if (!is_finished_) divide_cells(vertices_to_divide);
  fit(run_.epoch_pixels * run_.sample_count);
  run_ = run_.next_epoch(epoch_paths_ *= 2);
  if (is_finished_) cells_ = {};
}

void GuideTrainer::fit(uint32_t last_epoch_paths) {
  cells_.totals.resize(cells_.nodes.size());
  cells_.sums.resize(cells_.nodes.size());
  cells_.fitted.resize(cells_.nodes.size());
  guide_.constants.shadow_gain =
      fit_cells(cells_.totals, cells_.nodes, last_epoch_paths, cells_.fitted) * guide_.constants.inverse_unit;
  guide_.nodes.assign(cells_.nodes);
  guide_.cells.assign(cells_.fitted);
}

bool GuideTrainer::divide_cells(float least_vertices) {
  std::vector<kernel::GuideNode>& nodes = cells_.nodes;
  const size_t before = nodes.size();
  for (size_t index = 0; index < 8 * before && nodes.size() < kernel::max_guide_cells; ++index) {
    const size_t cell = index / 8;
    if (cells_.vertices[cell][index % 8] < least_vertices || nodes[cell].children[index % 8] != 0 ||
        cells_.depths[cell] == kernel::GuideLocation::max_depth)
      continue;
    nodes[cell].children[index % 8] = static_cast<uint16_t>(nodes.size());
    nodes.push_back({});
    cells_.depths.push_back(cells_.depths[cell] + 1);
  }
  cells_.vertices.resize(nodes.size());
  return nodes.size() > before;
}

}  // namespace twinray
