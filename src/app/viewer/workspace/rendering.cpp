#include "app/viewer/workspace/rendering.h"

#include <fmt/format.h>

#include "app/session/setup/devices.h"

namespace twinray::viewer {
namespace {

Device other_than(Device device) { return device == Device::gpu ? Device::cpu : Device::gpu; }

}  // namespace

Rendering::Rendering(const Options& options, Inbox& inbox, Notices& notices)
    : drops_resolution(options.drops_resolution),
      denoises(options.denoises),
      notices_(notices),
      are_failures_fatal_(options.exits_when_done),
      compares_devices_(options.compares_devices),
      uses_interop_(options.uses_interop),
      thread_(options.resources, inbox, std::bind_front(&Rendering::on_failure, this)) {}

void Rendering::settle_device(const Options& options, Worker& worker) {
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

bool Rendering::can_use_gpu() {
  if (gpu_problem_) notices_.add(Severity::warning, "The GPU cannot be used: " + *gpu_problem_);
  return device_ && !gpu_problem_;
}

void Rendering::choose_device(Device device) {
  if (device_ && (device == Device::cpu || can_use_gpu())) device_ = device;
}

void Rendering::compare_devices() {
  if (!can_use_gpu()) return;
  stop_comparing();
  compares_devices_ = true;
}

void Rendering::compare_with(std::shared_ptr<const Reference> reference) {
  stop_comparing();
  reference_ = std::move(reference);
}

void Rendering::stop_comparing() {
  compares_devices_ = false;
  reference_ = nullptr;
}

void Rendering::give_up_interop(std::string_view reason) {
  uses_interop_ = false;
  if (std::exchange(has_told_of_host_copies_, true)) return;
  notices_.add(Severity::warning, fmt::format("The GPU's frames are copied through the host: {}", reason));
}

void Rendering::request(const Document& document, const Camera& camera) {
  if (!device_) return;
  Request wanted{.scene = document.snapshot(),
                 .cause = document.last_action(),
                 .camera = camera,
                 .device = *device_,
                 .rival = compares_devices_ ? std::optional(other_than(*device_)) : std::nullopt,
                 .reference = reference_,
                 .drops_resolution = drops_resolution,
                 .is_paused = is_paused,
                 .denoises = denoises,
                 .leaves_frames_on_gpu = uses_interop_};
  if (wanted == request_) return;
  request_ = std::move(wanted);
  serial_ = thread_.request(request_);
}

bool Rendering::receive_frame() {
  std::optional<Frame> frame = thread_.take_frame();
  // More samples of a view that has been left would only keep the window busy when the new one arrives.
  if (!frame || (frame_ && frame->serial == frame_->serial && frame->serial != serial_)) return false;
  const Exposure& own = frame->own;
  if (!frame_ || frame_->own.device != own.device) {
    notices_.add(Severity::news, fmt::format("Rendering on the {} ({})", name_of(own.device), own.device_name));
  }
  if (!uses_interop_ && (own.device == Device::gpu || frame->rival)) give_up_interop("--no-interop was given");
  if (failed_serial_ && frame->serial > *failed_serial_) {
    failed_serial_.reset();
    notices_.dismiss_errors();
  }
  record(frame->upload);
  frame_ = std::move(frame);
  return true;
}

void Rendering::record(const Upload& upload) {
  constexpr size_t most_uploads = 100;
  // The steps of a drag would crowd out all else, so only the last of them is kept.
  if (!uploads_.empty() && uploads_.back().cause == upload.cause) uploads_.pop_back();
  uploads_.push_back(upload);
  if (uploads_.size() > most_uploads) uploads_.pop_front();
}

void Rendering::on_failure(const RenderThread::Failure& failure) {
  if (are_failures_fatal_) std::rethrow_exception(failure.error);
  notices_.add_failure(failure.still_renders ? "The other device cannot render" : "The scene cannot be rendered",
                       failure.error);
  if (!failure.still_renders) failed_serial_ = failure.serial;
  if (failure.still_renders || !failure.device) compares_devices_ = false;
  if (failure.device) device_ = failure.device;
}

}  // namespace twinray::viewer
