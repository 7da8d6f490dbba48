#include <fmt/format.h>

#include <algorithm>

#include "app/session/renderer/aovs.h"
#include "app/session/renderer/implementation.h"
#include "base/stopwatch.h"
#include "render/schedule/adaptive.h"

namespace twinray {
namespace {

SampleFaults faults_in(const kernel::SampleLog& log, const kernel::FilmShape& film) {
  if (log.count == 0) return {};
  return {log.count, film.x + log.first_pixel() % film.width, film.y + log.first_pixel() / film.width % film.height,
          log.first_sample()};
}

}  // namespace

void Renderer::Implementation::restart() {
  scheduler().start();
  earlier_stats_ = {};
  seconds_ = training_seconds_ = 0;
  has_preview_samples_ = false;
}

void Renderer::Implementation::resume(SavedFilm saved) {
  if (const kernel::LightPasses passes = saved.film.shape.layers.passes; passes != region_.passes) {
    throw InputError(fmt::format(
        "its samples were traced for the light passes {}, not {}; ask for the same ones, or start a new file",
        describe(passes), describe(region_.passes)));
  }
  if (saved.film.shape != flat().constants.film) throw InputError("the saved samples are of another image's shape");
  const SampleCoverage& traced = saved.coverage.traced;
  if (const auto& part = region_.samples; part && traced.samples(*part) < traced.samples())
    throw InputError(fmt::format("it has samples outside the {}:{} asked for", part->begin, part->end));
  if (const uint32_t end = max(traced.end(), std::ranges::max(saved.film.counts)); end > spp())
    throw InputError(fmt::format("it has samples up to {}, which is more than the {} asked for", end, spp()));
  scheduler_.resume(std::move(saved));
  earlier_stats_ = {};
  seconds_ = training_seconds_ = 0;
  has_preview_samples_ = false;
}

void Renderer::Implementation::train(double seconds) {
  if (!is_training()) return;
  require_device();
  const Stopwatch training;
  scheduler_.run_on_primary([&](Backend& device) { trainer_->advance(device, seconds); });
  if (!is_training() && flat().guide.cells.size() > 0) {
    scheduler_.share_guide();
    const double so_far = training_seconds_;
    if (has_preview_samples_) restart();
    training_seconds_ = so_far;
  }
  has_preview_samples_ = has_preview_samples_ && is_training();
  training_seconds_ += training.seconds();
}

void Renderer::Implementation::set_guide(const FlatGuide& guide) {
  flat();
  flattener_->guide() = guide;
  scheduler_.share_guide();
}

void Renderer::Implementation::advance(double seconds) {
  if (flattener_ && !has_preview_samples_ && progress().is_complete()) return;
  train(seconds);
  if (!is_training()) trace(seconds);
}

void Renderer::Implementation::trace(double seconds, const Interrupt& is_interrupted) {
  if (flattener_ && progress().is_complete()) return;
  require_device();
  has_preview_samples_ = is_training();
  const Stopwatch tracing;
  Interval samples = wanted_samples();
  if (region_.noise_threshold > 0) samples.end = min(samples.end, adapt());
  scheduler().trace(samples, seconds, is_interrupted);
  seconds_ += tracing.seconds();
}

Progress Renderer::Implementation::progress() const {
  if (!flattener_) return {};
  const FilmCoverage& coverage = scheduler_.coverage();
  const SampleCoverage& traced = coverage.traced;
  const Interval wanted = wanted_samples();
  kernel::TraceStats stats = scheduler_.stats();
  stats += earlier_stats_;
  return {.complete_spp = traced.pixels() > 0 ? traced.complete_spp() : spp(),
          .samples = coverage.samples(),
          .total_samples = coverage.samples() + uint64_t{traced.pixels()} * wanted.size() - traced.samples(wanted),
          .rays = stats.rays,
          .seconds = training_seconds_ + seconds_,
          .training_seconds = training_seconds_,
          .is_training = is_training(),
          .not_a_number = faults_in(stats.not_a_number, flat().constants.film),
          .saturated = faults_in(stats.saturated, flat().constants.film)};
}

void Renderer::Implementation::finish_training() {
  while (is_training()) train(0.25);
}

void Renderer::Implementation::require_device() const {
  if (scheduler_.names().empty()) throw DeviceError("every device has failed; switch to another to go on");
}

uint32_t Renderer::Implementation::adapt() {
  const auto is_due = [&] {
    const SampleCoverage& traced = scheduler_.coverage().traced;
    return traced.end() > 0 && traced.complete_spp() == traced.end() &&
           next_convergence_check(traced.end() - 1) == traced.end();
  };
  if (is_due()) scheduler_.gather_on_primary();  // It may find that a device has failed, and some samples are gone.
  if (is_due()) {
    scheduler_.set_active_pixels(find_unconverged_pixels(scheduler_.coverage(), scheduler_.coverage().traced.end(),
                                                         scheduler_.primary().noise(), flat().constants.film,
                                                         region_.noise_threshold));
  }
  return next_convergence_check(scheduler_.coverage().traced.complete_spp());
}

}  // namespace twinray
