#pragma once

#include <array>
#include <vector>

#include "render/device/backend.h"
#include "render/guiding/cell_fitting.h"
#include "render/guiding/pilot.h"
#include "render/schedule/tile_sizer.h"

namespace twinray {

/// Trains the path guide of one flat scene, a step at a time.
///
/// The guide is a function of the scene, the whole camera and the seed. Training runs in epochs, each twice as large as
/// the last. An epoch's paths follow the guide as the last epoch left it, and only add up integers, so neither the
/// device nor the size of the steps matters. The cells are divided and fitted on the host, between epochs.
class GuideTrainer {
 public:
  /// `guide` must be that of `scene`, and is emptied. Both must outlive the trainer, and only it may change them.
  GuideTrainer(const FlatScene& scene, FlatGuide& guide, bool checks_indices);

  /// Whether the guide is final. It is then empty if the scene is not to be guided.
  bool is_finished() const { return is_finished_; }

  /// Whether the scene has changed since the trainer was made. The guide depends on all that the samples do, except for
  /// the part of the image that the film covers.
  bool is_outdated() const;

  /// Trains on a device for about this long, and leaves the guide so far uploaded there. If the device fails, another
  /// can go on.
  void advance(Backend& device, double seconds);

 private:
  /// What is kept of every cell while it is trained.
  struct Cells {
    std::vector<kernel::GuideNode> nodes;
    std::vector<uint32_t> depths;
    std::vector<std::array<float, 8>> vertices;  ///< Those that each octant has seen.
    std::vector<CellTotals> totals;
    std::vector<kernel::CellSums> sums;  ///< Of the present epoch.
    std::vector<kernel::GuideCell> fitted;
  };

  void start(const Pilot& pilot);
  void finish_epoch();

  /// Gives a cell of its own to each octant that has seen enough vertices. Returns whether there was any.
  bool divide_cells(float least_vertices);

  /// Fits the cells to the totals, and writes the guide.
  void fit(uint32_t last_epoch_paths);

  const FlatScene& scene_;
  Revision revision_;  ///< That of the scene when the trainer was made, as are the constants.
  kernel::SceneConstants constants_;
  FlatGuide& guide_;
  bool checks_indices_;
  bool is_finished_;

  uint32_t epochs_left_ = 0;
  uint32_t epoch_paths_ = 0;
  kernel::TrainingRun run_;  ///< The present epoch. Its `first` counts the pixels that have been traced.
  TileSizer run_sizer_;
  const Backend* sized_for_ = nullptr;  ///< The device whose speed `run_sizer_` knows.
  Cells cells_;
};

}  // namespace twinray
