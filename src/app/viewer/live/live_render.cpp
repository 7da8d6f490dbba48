#include "app/viewer/live/live_render.h"

#include "app/viewer/edit/survey.h"
#include "app/viewer/live/preview.h"
#include "base/error.h"

namespace twinray::viewer {
namespace {

constexpr double seconds_per_pass = 0.01;

/// With no change for this long, the full resolution comes back.
constexpr double seconds_to_settle = 0.15;

/// A first sweep that takes longer is shown unfinished, and stops holding up newer requests.
constexpr double seconds_of_patience = 0.1;

/// Frames get rarer as they differ less from each other.
constexpr double most_seconds_between_frames = 0.25;

}  // namespace

auto LiveRender::guarded(auto work) {
  try {
    return work();
  } catch (const InputError&) {
    has_scene_ = false;
    throw;
  } catch (...) {
    has_scene_ = false;
    renderer_.reset();
    rival_.reset();
    throw;
  }
}

void LiveRender::accept(const Request& request, uint64_t serial) {
  UpdateReport report;
  const bool has_switched = reach_devices(request, report);
  const bool is_edit = request.scene != request_.scene;
  if (is_edit) scene_ = *request.scene;
  scene_.camera = request.camera;
  request_ = request;
  serial_ = serial;
  owes_frame_ = true;

  guarded([&] {
    if (const UpdateReport updated = update(); is_edit || !has_scene_) report = updated;
    has_scene_ = true;
    if (renderer_->progress().samples == 0 || (rival_ && rival_->progress().samples == 0)) begin_again();
  });
  if (is_edit) {
    upload_ = {serial, request.cause, report};
  } else if (has_switched) {
    upload_ = {serial, "Switch to the " + std::string(name_of(request.device)), report};
  }
}

bool LiveRender::reach_devices(const Request& request, UpdateReport& report) {
  const bool has_changed = device() != request.device;
  if (has_changed && rival_ && rival_->device() == request.device) std::swap(renderer_, rival_);
  if (rival_ && rival_->device() != request.rival) rival_.reset();

  if (!renderer_) renderer_.emplace(request.device, options_);
  report = renderer_->switch_device(request.device);
  if (request.rival && !rival_) rival_.emplace(*request.rival, options_);
  if (has_changed || request.rival != request_.rival) samples_per_second_ = 0;
  return has_changed;
}

UpdateReport LiveRender::update() {
  const RenderSettings& wanted = request_.scene->settings;
  scene_.settings.width = max((wanted.width + divisor_ / 2) / divisor_, 1U);
  scene_.settings.height = max((wanted.height + divisor_ / 2) / divisor_, 1U);
  scene_.settings.spp = min(wanted.spp, spp_limit_);
  const RenderRegion region{.keeps_variance = true};  // Or starting to denoise would cost the samples.
  if (rival_) rival_->update(scene_, region);         // The two may change places.
  return renderer_->update(scene_, region);
}

void LiveRender::begin_again() {
  const RenderSettings& wanted = request_.scene->settings;
  preview_divisor_ = preview_divisor(uint64_t{wanted.width} * wanted.height, samples_per_second_, preview_divisor_);
  divisor_ = request_.drops_resolution ? preview_divisor_ : 1;
  spp_limit_ = 1;
  update();
  renderer_->restart();
  if (rival_) rival_->restart();
  has_shown_change_ = false;
  since_change_ = {};
}

bool LiveRender::is_ready_for_request() const {
  return !has_scene_ || has_shown_change_ || since_change_.seconds() > 2 * seconds_of_patience;
}

double LiveRender::seconds_until_work() const {
  if (!has_scene_) return infinity;
  if (owes_frame_ || wants_more_samples()) return 0;
  return divisor_ > 1 ? max(seconds_to_settle - since_change_.seconds(), 0.0) : infinity;
}

std::optional<Frame> LiveRender::step() {
  if (!has_scene_) return std::nullopt;
  return guarded([&]() -> std::optional<Frame> {
    if (divisor_ > 1 && has_shown_change_ && since_change_.seconds() >= seconds_to_settle) {
      divisor_ = spp_limit_ = 1;
      update();
    }
    if (wants_more_samples()) trace();
    if (!is_frame_due()) return std::nullopt;
    return make_frame();
  });
}

void LiveRender::trace() {
  if (has_reached_limit()) raise_limit();
  Renderer& behind = renderer_->progress().is_complete() ? rival_.value() : *renderer_;
  behind.advance(has_shown_change_ ? seconds_per_pass : seconds_per_frame);
  if (has_reached_limit()) owes_frame_ = true;

  const Progress own = renderer_->progress();
  if (has_reached_limit() || !rival_) {
    samples_per_second_ = static_cast<double>(own.samples) / (own.seconds + (rival_ ? rival_->progress().seconds : 0));
  }
}

void LiveRender::raise_limit() {
  // Rivals meet about once a frame. Between meetings each has passes of its own size, and so shows its true speed.
  const double pixels = static_cast<double>(scene_.settings.width) * scene_.settings.height;
  const double stride = clamp<double>(samples_per_second_ * most_seconds_between_frames / pixels, 1, spp_limit_);
  spp_limit_ = rival_ ? static_cast<uint32_t>(min<double>(spp_limit_ + stride, limits::samples_per_pixel))
                      : limits::samples_per_pixel;
  update();
}

bool LiveRender::has_reached_limit() const {
  return renderer_->progress().is_complete() && (!rival_ || rival_->progress().is_complete());
}

bool LiveRender::wants_more_samples() const {
  if (rival_ && !has_reached_limit()) return true;
  return renderer_->progress().complete_spp < (request_.is_paused ? 1 : request_.scene->settings.spp);
}

bool LiveRender::is_frame_due() const {
  if (rival_) return owes_frame_ && has_reached_limit();
  if (renderer_->progress().complete_spp == 0) {
    return shows_from_host(*renderer_) && min(since_frame_.seconds(), since_change_.seconds()) > seconds_of_patience;
  }
  return owes_frame_ || since_frame_.seconds() > min(since_change_.seconds() / 4, most_seconds_between_frames);
}

bool LiveRender::shows_from_host(const Renderer& renderer) const {
  return renderer.device() == Device::cpu || !request_.leaves_frames_on_gpu;
}

bool LiveRender::shows_denoised() const {
  return request_.denoises && !rival_ && renderer_->progress().complete_spp > 0;
}

Image LiveRender::image_of(const Renderer& renderer) const {
  return shows_denoised() ? renderer.denoised() : renderer.image();
}

Frame LiveRender::make_frame() {
  Frame frame{
      .serial = serial_, .request = request_, .own = expose(*renderer_), .divisor = divisor_, .upload = upload_};
  frame.is_final = divisor_ == 1 && frame.own.progress.complete_spp == request_.scene->settings.spp;
  if (const auto center = renderer_->pick(Vec2(0.5f))) frame.center_depth = center->distance;

  std::optional<Difference> difference;
  if (rival_) {
    frame.rival = expose(*rival_);
    difference = difference_between(renderer_->image(), rival_->image());
  } else if (request_.reference && divisor_ == 1) {
    difference = difference_from(*request_.reference, image_of(*renderer_), scene_.display);
  }
  if (difference) frame.difference = std::make_shared<const Difference>(std::move(*difference));

  const auto* on_host = std::get_if<HostPixels>(&frame.own.pixels);
  backdrop_ = on_host != nullptr ? *on_host : nullptr;
  has_shown_change_ = true;
  owes_frame_ = false;
  since_frame_ = {};
  return frame;
}

Exposure LiveRender::expose(const Renderer& renderer) {
  Exposure exposure{.device = renderer.device(),
                    .device_name = renderer.device_name(),
                    .progress = renderer.progress(),
                    .gpu_memory = renderer.peak_gpu_memory()};
  if (shows_from_host(renderer)) {
    Image image = image_of(renderer);
    const Progress& progress = exposure.progress;
    if (progress.complete_spp == 0 && backdrop_) fill_with_backdrop(image, progress.samples, *backdrop_);
    exposure.pixels = std::make_shared<const Image>(std::move(image));
  } else {
    const auto image = pool_.lend(scene_.settings.width, scene_.settings.height);
    shows_denoised() ? renderer.copy_denoised_to(image->pixels()) : renderer.copy_image_to(image->pixels());
    exposure.pixels = image;
  }
  return exposure;
}

std::optional<Device> LiveRender::device() const {
  return renderer_ ? std::optional(renderer_->device()) : std::nullopt;
}

NodePath LiveRender::pick(Vec2 point) const {
  const std::optional<PickResult> seen = has_scene_ ? renderer_->pick(point) : std::nullopt;
  return seen ? path_to_shape(scene_, seen->shape) : NodePath();
}

std::optional<PixelPaths> LiveRender::trace_pixel(Vec2 point) const {
  if (!has_scene_ || divisor_ > 1) return std::nullopt;
  const RenderSettings& settings = request_.scene->settings;
  const auto index = [](float fraction, uint32_t size) {
    return min(static_cast<uint32_t>(clamp(fraction, 0.0f, 1.0f) * static_cast<float>(size)), size - 1);
  };
  const glm::uvec2 pixel(index(point.x, settings.width), index(point.y, settings.height));
  return PixelPaths{request_.scene, pixel, renderer_->device(),
                    renderer_->trace_pixel(pixel.x, pixel.y, 0, min(settings.spp, PixelPaths::most))};
}

std::optional<RenderResult> LiveRender::outcome() const {
  if (!has_scene_ || divisor_ > 1 || renderer_->progress().complete_spp == 0) return std::nullopt;
  Progress progress = renderer_->progress();
  progress.total_samples = uint64_t{scene_.settings.width} * scene_.settings.height * request_.scene->settings.spp;
  RenderSetup setup = renderer_->setup();
  setup.settings = request_.scene->settings;
  return RenderResult{.image = image_of(*renderer_),
                      .progress = progress,
                      .update = upload_.report,
                      .device = renderer_->device(),
                      .device_name = renderer_->device_name(),
                      .peak_gpu_memory = renderer_->peak_gpu_memory(),
                      .setup = std::move(setup)};
}

}  // namespace twinray::viewer
