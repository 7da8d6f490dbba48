#include "app/viewer/workspace/final_render.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/flags/job_flags.h"
#include "app/flags/render_flags.h"
#include "app/session/job/run_job.h"
#include "app/session/job/video.h"
#include "app/viewer/edit/file_choices.h"
#include "scene/io/save.h"
#include "scene/io/scratch_scene.h"

namespace twinray::viewer {
namespace {

void parse_render_flags(const std::vector<std::string>& arguments, RenderOptions& options, JobOptions& job) {
  ArgumentParser parser("render", "");
  Command command = parser.command();
  add_render_flags(command, options);
  add_job_flags(command, options, job);
  std::vector<const char*> words{"render"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  parser.parse(static_cast<int>(words.size()), words.data());
}

}  // namespace

RenderPlan& FinalRender::plan_for(const Scene& scene, const std::string& default_output) {
  const RenderPlan now(scene, default_output);
  if (!plan_) plan_ = default_plan_ = now;
  // What the user has left as it was follows the scene.
  const auto follow = [&](auto... members) {
    ((plan_.value().*members = (*plan_).*members == default_plan_.value().*members ? now.*members : (*plan_).*members),
     ...);
  };
  follow(&RenderPlan::output, &RenderPlan::width, &RenderPlan::height, &RenderPlan::spp, &RenderPlan::denoises,
         &RenderPlan::passes, &RenderPlan::last_frame);
  default_plan_ = now;

  const std::vector<NamedCamera>& cameras = scene.cameras;
  if (plan_->camera && std::ranges::count(cameras, *plan_->camera, &NamedCamera::name) == 0) plan_->camera.reset();
  plan_->has_all_cameras = plan_->has_all_cameras && !cameras.empty();
  plan_->has_all_variants = plan_->has_all_variants && find_variants(scene, {});
  if (!has_animation(scene)) plan_->frames = RenderPlan::Frames::current;
  return *plan_;
}

void FinalRender::start(const RenderPlan& plan, const Snapshot& scene, Device device,
                        const std::filesystem::path& folder, const std::optional<std::filesystem::path>& root) {
  if (is_running()) return;
  monitor_ = std::make_shared<JobMonitor>();
  stopwatch_ = {};
  outcome_.reset();
  notices_.dismiss_errors();
  const auto job = [=, this, monitor = monitor_]() -> Task {
    const ScratchScene scratch(root);
    RenderOptions options{
        .scene = {.path = scratch.scene(), .hides_warnings = true, .loading = {.root = root, .may_be_saved = false}},
        .resources = resources_,
        .quiet = true};
    JobOptions own{.monitor = monitor};
    parse_render_flags(plan.arguments(*scene, device, folder), options, own);
    save_scene(*scene, scratch.scene(), Assets::referenced);
    run_render(options, own);
    return [this, outputs = plan.outputs()] {
      const Status last = status();
      const bool is_series = last.images > 1 && !is_video(outputs.front());
      const std::string text = last.finished_images < last.images || monitor_->is_cancelled
                                   ? fmt::format("The render was cancelled after {} of {}", last.finished_images,
                                                 format_count(last.images, "image"))
                                   : fmt::format("Rendered {} to {}{} in {}", format_count(last.images, "image"),
                                                 is_series ? "files named after " : "", fmt::join(outputs, " and "),
                                                 format_duration(last.seconds));
      notices_.add(Severity::info, text);
      outcome_ = {Severity::info, text};
      monitor_ = nullptr;
    };
  };
  worker_.run(job, [this](const std::exception_ptr& error) {
    notices_.add_failure("Not rendered", error);
    outcome_ = notices_.all().back();
    monitor_ = nullptr;
  });
}

void FinalRender::cancel() {
  if (monitor_) monitor_->is_cancelled = true;
}

FinalRender::Status FinalRender::status() const {
  if (!monitor_) return {};
  const uint64_t finished = monitor_->finished_images;
  const uint64_t images = max<uint64_t>(monitor_->variants * monitor_->images_of_a_variant, 1);
  const double done = static_cast<double>(finished) + monitor_->fraction_of_image;
  return {finished, images, min(done / static_cast<double>(images), 1.0), stopwatch_.seconds()};
}

}  // namespace twinray::viewer
