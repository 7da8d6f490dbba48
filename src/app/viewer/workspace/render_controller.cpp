#include "app/viewer/workspace/render_controller.h"

#include <fmt/format.h>

#include "app/session/setup/devices.h"

namespace twinray::viewer {
namespace {

Device other_than(Device device) { return device == Device::gpu ? Device::cpu : Device::gpu; }

}  // namespace

RenderController::RenderController(const Options& options, Inbox& inbox, Notices& notices)
    : drops_resolution(options.drops_resolution),
      denoises(options.denoises),
      notices_(notices),
      are_failures_fatal_(options.exits_when_done),
      compares_devices_(options.compares_devices),
      uses_interop_(options.uses_interop),
      thread_(options.resources, inbox, std::bind_front(&RenderController::on_failure, this)) {}

void RenderController::choose_first_device(const Options& options, BackgroundWorker& worker) {
  const auto choice = std::make_shared<DeviceChoice>(options.device);
  const auto job = [this, choice, wanted = options.device, reporter = Reporter{options.quiet}]() -> Task {
    const Device device = choice->settle(reporter);
    return [this, device, problem = wanted == Device::cpu ? std::nullopt : find_gpu_problem()] {
      device_ = device;
      gpu_problem_ = problem;
    };
  };
  worker.run(job, [](const std::exception_ptr& error) { std::rethrow_exception(error); });
}

bool RenderController::can_use_gpu() {
  if (gpu_problem_) notices_.add(Severity::warning, "The GPU cannot be used: " + *gpu_problem_);
  return device_ && !gpu_problem_;
}

void RenderController::choose_device(Device device) {
  if (device_ && (device == Device::cpu || can_use_gpu())) device_ = device;
}

void RenderController::compare_devices() {
  if (!can_use_gpu()) return;
  stop_comparing();
  compares_devices_ = true;
}

void RenderController::compare_with(std::shared_ptr<const Reference> reference) {
  stop_comparing();
  reference_ = std::move(reference);
}

void RenderController::stop_comparing() {
  compares_devices_ = false;
  reference_ = nullptr;
}

void RenderController::disable_interop(std::string_view reason) {
  uses_interop_ = false;
  if (std::exchange(has_reported_host_copies_, true)) return;
  notices_.add(Severity::warning, fmt::format("The GPU's frames are copied through the host: {}", reason));
}

void RenderController::request(const Document& document, const Camera& camera, bool yields) {
  if (!device_) return;
  Request wanted{.scene = document.snapshot(),
                 .cause = document.last_action(),
                 .camera = camera,
                 .device = *device_,
                 .secondary = compares_devices_ ? std::optional(other_than(*device_)) : std::nullopt,
                 .reference = reference_,
                 .drops_resolution = drops_resolution,
                 .is_paused = is_paused || yields,
                 .denoises = denoises,
                 .leaves_frames_on_gpu = uses_interop_,
                 .mode = is_comparing() ? ViewMode() : mode};
  if (wanted == request_) return;
  request_ = std::move(wanted);
  serial_ = thread_.request(request_);
}

bool RenderController::receive_frame() {
  std::optional<Frame> frame = thread_.take_frame();
  // Skip further samples of an outdated request, since showing them would delay the new request's first frame.
  if (!frame || (frame_ && frame->serial == frame_->serial && frame->serial != serial_)) return false;
  const RenderedImage& primary = frame->primary;
  if (!frame_ || frame_->primary.device != primary.device) {
    notices_.add(Severity::info, fmt::format("Rendering on the {} ({})", name_of(primary.device), primary.device_name));
  }
  if (!uses_interop_ && (primary.device == Device::gpu || frame->secondary)) disable_interop("--no-interop was given");
  if (failed_serial_ && frame->serial > *failed_serial_) {
    failed_serial_.reset();
    notices_.dismiss_errors();
  }
  record(frame->upload);
  frame_ = std::move(frame);
  return true;
}

void RenderController::record(const Upload& upload) {
  constexpr size_t max_uploads = 100;
  // The steps of a drag would crowd out all else, so only the last of them is kept.
  if (!uploads_.empty() && uploads_.back().cause == upload.cause) uploads_.pop_back();
  uploads_.push_back(upload);
  if (uploads_.size() > max_uploads) uploads_.pop_front();
}

void RenderController::on_failure(const RenderThread::Failure& failure) {
  if (are_failures_fatal_) std::rethrow_exception(failure.error);
  notices_.add_failure(failure.still_renders ? "The other device cannot render" : "The scene cannot be rendered",
                       failure.error);
  if (!failure.still_renders) failed_serial_ = failure.serial;
  if (failure.still_renders || !failure.device) compares_devices_ = false;
  if (failure.device) device_ = failure.device;
}

}  // namespace twinray::viewer
