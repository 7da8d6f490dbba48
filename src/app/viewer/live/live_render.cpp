#include "app/viewer/live/live_render.h"

#include <glm/common.hpp>

#include "app/session/renderer/aovs.h"
#include "app/viewer/edit/scene_queries.h"
#include "app/viewer/live/pass_view.h"
#include "app/viewer/live/preview.h"
#include "base/error.h"

namespace twinray::viewer {
namespace {

constexpr double seconds_per_step = 0.01;

/// With no change for this long, the full resolution comes back.
constexpr double seconds_to_settle = 0.15;

/// If the first sample of every pixel takes longer than this, the frame is shown unfinished and stops holding up newer
/// requests.
constexpr double first_sample_timeout = 0.1;

/// Frames become rarer as the image converges, up to this interval.
constexpr double max_seconds_between_frames = 0.25;

kernel::LightPasses light_passes_of(const ViewMode& mode) {
  return mode.pass ? light_passes_for({&*mode.pass, 1}) : kernel::LightPasses();
}

Crop crop_for(const Region& region, const RenderSettings& settings) {
  const Vec2 size(settings.width, settings.height);
  const glm::uvec2 lower = glm::clamp(glm::round(region.lower * size), Vec2(0), size - 1.0f);
  const glm::uvec2 upper = glm::clamp(glm::round(region.upper * size), Vec2(lower) + 1.0f, size);
  return {lower.x, lower.y, upper.x - lower.x, upper.y - lower.y};
}

}  // namespace

auto LiveRender::run_guarded(auto work) {
  try {
    return work();
  } catch (const InputError&) {
    has_scene_ = false;
    throw;
  } catch (...) {
    has_scene_ = false;
    primary_.reset();
    secondary_.reset();
    throw;
  }
}

void LiveRender::accept(const Request& request, uint64_t serial) {
  UpdateReport report;
  const bool has_switched = open_devices(request, report);
  const bool is_edit = request.scene != request_.scene;
  const RenderSettings& wanted = request.scene->settings;
  const bool is_resized = request_.scene && (wanted.width != request_.scene->settings.width ||
                                             wanted.height != request_.scene->settings.height);
  if (is_edit) scene_ = *request.scene;
  scene_.camera = request.camera;
  // The preview around a region must show what the region does.
  if (request.mode != request_.mode || is_resized) {
    crop_.reset();
    has_shown_change_ = has_shown_change_ && !request.mode.region;
  }
  light_passes_ = light_passes_ | light_passes_of(request.mode);
  request_ = request;
  serial_ = serial;
  is_frame_pending_ = true;

  run_guarded([&] {
    if (const UpdateReport updated = update(); is_edit || !has_scene_) report = updated;
    has_scene_ = true;
    if (primary_->progress().samples == 0 || (secondary_ && secondary_->progress().samples == 0)) restart();
  });
  if (is_edit) {
    upload_ = {serial, request.cause, report};
  } else if (has_switched) {
    upload_ = {serial, "Switch to the " + std::string(name_of(request.device)), report};
  }
}

bool LiveRender::open_devices(const Request& request, UpdateReport& report) {
  const bool has_changed = device() != request.device;
  if (has_changed && secondary_ && secondary_->device() == request.device) std::swap(primary_, secondary_);
  if (secondary_ && secondary_->device() != request.secondary) secondary_.reset();

  if (!primary_) primary_.emplace(request.device, options_);
  report = primary_->switch_device(request.device);
  if (request.secondary && !secondary_) secondary_.emplace(*request.secondary, options_);
  if (has_changed || request.secondary != request_.secondary) samples_per_second_ = 0;
  return has_changed;
}

UpdateReport LiveRender::update() {
  const RenderSettings& wanted = request_.scene->settings;
  scene_.settings.width = max((wanted.width + divisor_ / 2) / divisor_, 1U);
  scene_.settings.height = max((wanted.height + divisor_ / 2) / divisor_, 1U);
  scene_.settings.spp = min(request_.spp(), spp_limit_);
  scene_.settings.debug_view = request_.mode.is_solid ? DebugView::solid : wanted.debug_view;
  // Otherwise, turning the denoiser on would discard the samples.
  const RenderRegion region{.crop = crop_, .keeps_variance = true, .passes = light_passes_};
  if (secondary_) secondary_->update(scene_, region);  // The renderers may be swapped, so both need the same region.
  return primary_->update(scene_, region);
}

void LiveRender::restart() {
  const RenderSettings& wanted = request_.scene->settings;
  const double denoising = request_.denoises ? denoising_seconds_per_pixel_ : 0;
  const double pixels_per_second = samples_per_second_ / (1 + samples_per_second_ * denoising);
  preview_divisor_ = preview_divisor(uint64_t{wanted.width} * wanted.height, pixels_per_second, preview_divisor_);
  divisor_ = request_.drops_resolution ? preview_divisor_ : 1;
  spp_limit_ = 1;
  crop_.reset();
  light_passes_ = light_passes_of(request_.mode);
  update();
  primary_->restart();
  if (secondary_) secondary_->restart();
  has_shown_change_ = false;
  spp_to_catch_up_ = 0;
  since_change_ = {};
}

bool LiveRender::is_preview() const { return divisor_ > 1 || (request_.mode.region && !crop_); }

void LiveRender::end_preview() {
  divisor_ = spp_limit_ = 1;
  if (request_.mode.region) crop_ = crop_for(*request_.mode.region, request_.scene->settings);
  around_crop_ = crop_ ? previous_frame_ : nullptr;
  update();
}

bool LiveRender::is_ready_for_request() const {
  return !has_scene_ || has_shown_change_ || since_change_.seconds() > 2 * first_sample_timeout;
}

double LiveRender::seconds_until_work() const {
  if (!has_scene_) return infinity;
  if (is_frame_pending_ || wants_more_samples()) return 0;
  return is_preview() || is_training() ? max(seconds_to_settle - since_change_.seconds(), 0.0) : infinity;
}

std::optional<Frame> LiveRender::step(const Interrupt& has_newer_request) {
  if (!has_scene_) return std::nullopt;
  return run_guarded([&]() -> std::optional<Frame> {
    if (is_preview() && has_settled()) end_preview();
    if (is_training() && has_settled()) {
      train();
      if (is_training()) return std::nullopt;
    }
    // A frame that a request is waiting for must come, however many others follow.
    const Interrupt is_interrupted = has_shown_change_ && !is_frame_pending_ ? has_newer_request : Interrupt();
    if (wants_more_samples()) trace(is_interrupted);
    if (!is_frame_due() || (is_interrupted && !is_frame_pending_ && is_interrupted())) return std::nullopt;
    return make_frame();
  });
}

bool LiveRender::has_settled() const { return has_shown_change_ && since_change_.seconds() >= seconds_to_settle; }

bool LiveRender::is_training() const {
  return primary_->progress().is_training || (secondary_ && secondary_->progress().is_training);
}

void LiveRender::train() {
  Renderer& renderer = primary_->progress().is_training ? *primary_ : secondary_.value();
  const uint32_t spp_before = renderer.progress().complete_spp;
  renderer.train(seconds_per_step);
  if (renderer.progress().complete_spp < spp_before) spp_to_catch_up_ = spp_before / 2;
  is_frame_pending_ = is_frame_pending_ || !is_training();  // The last frame could not yet say that it was final.
}

void LiveRender::trace(const Interrupt& is_interrupted) {
  if (has_reached_limit()) raise_limit();
  Renderer& behind = primary_->progress().is_complete() ? secondary_.value() : *primary_;
  behind.advance_preview(has_shown_change_ ? seconds_per_step : seconds_per_frame, is_interrupted);
  if (has_reached_limit()) is_frame_pending_ = true;

  const Progress primary = primary_->progress();
  if (primary.samples > 0 && (has_reached_limit() || !secondary_)) {
    const auto tracing_seconds = [](const Progress& progress) { return progress.seconds - progress.training_seconds; };
    samples_per_second_ = static_cast<double>(primary.samples) /
                          (tracing_seconds(primary) + (secondary_ ? tracing_seconds(secondary_->progress()) : 0));
  }
}

void LiveRender::raise_limit() {
  // Two renderers reach the same sample count about once a frame. In between, each uses its own tile size, and so shows
  // its true speed.
  const double pixels = static_cast<double>(scene_.settings.width) * scene_.settings.height;
  const double stride = clamp<double>(samples_per_second_ * max_seconds_between_frames / pixels, 1, spp_limit_);
  spp_limit_ = secondary_ ? static_cast<uint32_t>(min<double>(spp_limit_ + stride, limits::samples_per_pixel))
                          : limits::samples_per_pixel;
  update();
}

bool LiveRender::has_reached_limit() const {
  return primary_->progress().is_complete() && (!secondary_ || secondary_->progress().is_complete());
}

bool LiveRender::wants_more_samples() const {
  if (secondary_ && !has_reached_limit()) return true;
  return primary_->progress().complete_spp < (request_.is_paused ? 1 : request_.spp());
}

bool LiveRender::is_frame_due() const {
  if (secondary_) return is_frame_pending_ && has_reached_limit();
  if (primary_->progress().complete_spp < spp_to_catch_up_ && wants_more_samples()) return false;
  if (primary_->progress().complete_spp == 0) {
    return shows_from_host(*primary_) && !request_.mode.region && !request_.mode.pass &&
           min(since_frame_.seconds(), since_change_.seconds()) > first_sample_timeout;
  }
  return is_frame_pending_ || since_frame_.seconds() > min(since_change_.seconds() / 4, max_seconds_between_frames);
}

bool LiveRender::shows_from_host(const Renderer& renderer) const {
  const Scene& scene = *request_.scene;
  const bool is_tone_mapped_on_host =
      scene.settings.transparent || scene.background.is_picture() || scene.display.uses_ocio();
  return renderer.device() == Device::cpu || !request_.leaves_frames_on_gpu || is_tone_mapped_on_host ||
         request_.mode.pass || request_.mode.region;
}

bool LiveRender::shows_denoised() const {
  return request_.denoises && !secondary_ && !request_.mode.is_solid && primary_->progress().complete_spp > 0;
}

Image LiveRender::image_of(const Renderer& renderer) const {
  return shows_denoised() ? renderer.denoised() : renderer.image();
}

Frame LiveRender::make_frame() {
  Frame frame{.serial = serial_,
              .request = request_,
              .shows_radiance = !request_.mode.is_solid,
              .is_denoised = shows_denoised() && !request_.mode.pass,
              .divisor = divisor_,
              .upload = upload_};
  const Stopwatch reading;
  frame.primary = read_image_of(*primary_, frame);
  if (frame.is_denoised && !has_shown_change_)
    denoising_seconds_per_pixel_ = reading.seconds() / scene_.settings.width / scene_.settings.height;
  frame.is_final = !is_preview() && !is_training() && frame.primary.progress.complete_spp == request_.spp();
  if (const auto center = primary_->pick(Vec2(0.5f))) frame.center_depth = center->distance;

  std::optional<Difference> difference;
  if (secondary_) {
    frame.secondary = read_image_of(*secondary_, frame);
    difference = difference_between(primary_->image(), secondary_->image());
  } else if (request_.reference && divisor_ == 1) {
    difference = difference_from(*request_.reference, image_of(*primary_), scene_.display);
  }
  if (difference) frame.difference = std::make_shared<const Difference>(std::move(*difference));

  const auto* on_host = std::get_if<HostPixels>(&frame.primary.pixels);
  previous_frame_ = on_host != nullptr ? *on_host : nullptr;
  has_shown_change_ = true;
  is_frame_pending_ = false;
  since_frame_ = {};
  return frame;
}

Image LiveRender::read_on_host(const Renderer& renderer, Frame& frame) const {
  Image image;
  if (request_.mode.pass) {
    PassView view = view_of_pass(renderer, scene_, request_.mode);
    image = std::move(view.picture);
    frame.shows_radiance = view.is_radiance;
    if (!crop_) frame.pass_values = std::make_shared<const Image>(std::move(view.values));
  } else {
    image = image_of(renderer);
  }
  if (crop_) {
    return over_previous_frame(image, {crop_->x, crop_->y}, {scene_.settings.width, scene_.settings.height},
                               around_crop_ ? *around_crop_ : Image(1, 1));
  }
  const Progress progress = renderer.progress();
  if (progress.complete_spp == 0 && previous_frame_)
    fill_from_previous_frame(image, progress.samples, *previous_frame_);
  return image;
}

RenderedImage LiveRender::read_image_of(const Renderer& renderer, Frame& frame) {
  RenderedImage rendered{.device = renderer.device(),
                         .device_name = renderer.device_name(),
                         .progress = renderer.progress(),
                         .gpu_memory = renderer.peak_gpu_memory()};
  if (shows_from_host(renderer)) {
    rendered.pixels = std::make_shared<const Image>(read_on_host(renderer, frame));
  } else {
    const auto image = pool_.lend(scene_.settings.width, scene_.settings.height);
    shows_denoised() ? renderer.copy_denoised_to(image->pixels()) : renderer.copy_image_to(image->pixels());
    rendered.pixels = image;
  }
  return rendered;
}

std::optional<Device> LiveRender::device() const { return primary_ ? std::optional(primary_->device()) : std::nullopt; }

Picked LiveRender::pick(Vec2 point) const {
  const std::optional<PickResult> seen = has_scene_ ? primary_->pick(point) : std::nullopt;
  return seen ? Picked{path_to_shape(scene_, seen->shape), seen->position} : Picked();
}

std::optional<PixelPaths> LiveRender::trace_pixel(Vec2 point) const {
  if (!has_scene_ || is_preview() || is_training()) return std::nullopt;
  const RenderSettings& settings = request_.scene->settings;
  const Crop film = crop_.value_or(Crop{0, 0, settings.width, settings.height});
  const Vec2 corner(film.x, film.y);
  const glm::uvec2 pixel =
      glm::clamp(point * Vec2(settings.width, settings.height), corner, corner + Vec2(film.width, film.height) - 1.0f);
  return PixelPaths{request_.scene, pixel, primary_->device(),
                    primary_->trace_pixel(pixel.x, pixel.y, 0, min(request_.spp(), PixelPaths::max_paths))};
}

std::optional<RenderResult> LiveRender::result() const {
  if (!has_scene_ || is_preview() || is_training() || primary_->progress().complete_spp == 0) return std::nullopt;
  Progress progress = primary_->progress();
  Image image = image_of(*primary_);
  progress.total_samples = image.pixels().size() * request_.spp();
  RenderSetup setup = primary_->setup();
  setup.settings = request_.scene->settings;
  return RenderResult{.image = std::move(image),
                      .progress = progress,
                      .update = upload_.report,
                      .device = primary_->device(),
                      .device_name = primary_->device_name(),
                      .peak_gpu_memory = primary_->peak_gpu_memory(),
                      .setup = std::move(setup)};
}

}  // namespace twinray::viewer
