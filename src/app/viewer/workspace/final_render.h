#pragma once

#include "app/session/job/options.h"
#include "app/viewer/edit/document.h"
#include "app/viewer/workspace/background_worker.h"
#include "app/viewer/workspace/messages.h"
#include "app/viewer/workspace/render_plan.h"

namespace twinray::viewer {

/// Runs the job of the `render` program on a thread of its own, for a temporary copy of the scene. It parses the same
/// arguments that the dialog shows, so the two cannot differ. It belongs to the UI thread.
class FinalRender {
 public:
  FinalRender(const DeviceOptions& resources, Inbox& inbox, Notices& notices)
      : resources_(resources), notices_(notices), worker_(inbox) {}
  FinalRender(const FinalRender&) = delete;
  FinalRender& operator=(const FinalRender&) = delete;
  ~FinalRender() { cancel(); }

  /// Returns the user's choices. Those that the user has not changed follow the scene's settings.
  RenderPlan& plan_for(const Scene& scene, const std::string& default_output);
  void forget_plan() {
    plan_.reset();
    outcome_.reset();
  }

  /// `folder` is the one that the plan's outputs are relative to, and `root` is as in LoadOptions.
  void start(const RenderPlan& plan, const Snapshot& scene, Device device, const std::filesystem::path& folder,
             const std::optional<std::filesystem::path>& root);

  /// Asks the job to stop. The finished images stay, and the present one is written as NAME.partial.EXT.
  void cancel();

  bool is_running() const { return monitor_ != nullptr; }

  struct Status {
    uint64_t finished_images = 0, images = 1;
    double fraction = 0;  ///< Of all the images.
    double seconds = 0;
  };
  Status status() const;

  /// How the last job ended, until another starts.
  const std::optional<Notice>& outcome() const { return outcome_; }

 private:
  DeviceOptions resources_;
  Notices& notices_;
  std::optional<RenderPlan> plan_;
  std::optional<RenderPlan> default_plan_;  ///< What the scene last gave.
  std::shared_ptr<JobMonitor> monitor_;
  Stopwatch stopwatch_;
  std::optional<Notice> outcome_;
  BackgroundWorker worker_;
};

}  // namespace twinray::viewer
