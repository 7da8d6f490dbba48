#include "render/schedule/device_scheduler.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <future>
#include <mutex>

#include "base/error.h"
#include "base/stopwatch.h"
#include "render/cpu/cpu_backend.h"
#include "render/cpu/thread_arena.h"

namespace twinray {
namespace {

std::span<const uint32_t> active_pixels_of(const FilmCoverage& coverage) {
  return coverage.active_pixels ? std::span(*coverage.active_pixels) : std::span<const uint32_t>();
}

}  // namespace

DeviceScheduler::DeviceScheduler(std::unique_ptr<Backend> primary) : primary_(std::move(primary)) {
  devices_.push_back({.worker = primary_.get()});
}

void DeviceScheduler::add_secondary(std::unique_ptr<Worker> secondary) {
  devices_.push_back({.worker = secondary.get()});
  devices_.back().owned = std::move(secondary);
}

uint64_t DeviceScheduler::upload(const FlatScene& scene) {
  // A failed upload is thrown and the device is not dropped, because the user should hear of it at once.
  uint64_t bytes = 0;
  for (const DeviceState& device : devices_) bytes += device.worker->upload(scene);
  scene_ = &scene;
  return bytes;
}

void DeviceScheduler::replace_primary(std::unique_ptr<Backend> primary, bool has_scene) {
  if (has_scene) primary->set_active_pixels(active_pixels_of(coverage_));
  if (has_scene && coverage_.samples() > 0) primary->set_film(primary_->film());
  primary_ = std::move(primary);
  devices_.front() = {.worker = primary_.get(), .unsaved = devices_.front().unsaved};
}

void DeviceScheduler::start() {
  coverage_ = {.traced = SampleCoverage(scene_->constants.film.pixels())};
  backup_.reset();
  stats_ = {};
  broadcast_active_pixels();
  if (std::exchange(films_are_dirty_, false)) for_each_device([](DeviceState& device) { device.worker->clear_film(); });
}

void DeviceScheduler::resume(SavedFilm saved) {
  start();
  films_are_dirty_ = true;
  coverage_ = saved.coverage;
  if (needs_backup()) backup_ = saved;
  primary_->set_film(std::move(saved.film));
  broadcast_active_pixels();
}

void DeviceScheduler::set_active_pixels(std::vector<uint32_t> pixels) {
  const auto count = static_cast<uint32_t>(pixels.size());
  if (count == coverage_.traced.pixels()) return;
  const uint32_t spp = coverage_.traced.end();
  coverage_ = {std::move(pixels), coverage_.samples() - uint64_t{count} * spp, SampleCoverage(count)};
  coverage_.traced.add({0, count, 0, spp});
  if (has_secondaries()) backup_.value().coverage = coverage_;
  broadcast_active_pixels();
}

void DeviceScheduler::broadcast_active_pixels() {
  for (DeviceState& device : devices_) device.unsaved = SampleCoverage(coverage_.traced.pixels());
  for_each_device([&](DeviceState& device) { device.worker->set_active_pixels(active_pixels_of(coverage_)); });
}

void DeviceScheduler::trace(Interval samples, double seconds, const Interrupt& is_interrupted) {
  // With several devices, each takes several shorter tiles, so that they all finish at about the same time.
  const double per_tile = has_secondaries() ? seconds / 4 : seconds;
  films_are_dirty_ = true;
  SampleCoverage& traced = coverage_.traced;
  std::mutex mutex;
  const auto take_tile = [&](const DeviceState& device, double left) {
    const std::scoped_lock lock(mutex);
    double speed = 0;
    for (const DeviceState& each : devices_) speed += each.tile_sizer.speed();
    if (has_secondaries() && speed > 0) {
      const uint64_t missing = uint64_t{traced.pixels()} * samples.size() - traced.samples(samples);
      left = min(left, max(static_cast<double>(missing) / speed, per_tile / 16));
    }
    uint64_t size = device.tile_sizer.size_for(min(per_tile, left), device.worker->initial_tile_size());
    // Every tile waits for its longest path, so a small second tile would delay the first whole image.
    if (traced.end() == 0 && !has_secondaries() && size >= traced.pixels() / 3 * 2)
      size = max<uint64_t>(size, traced.pixels());
    const WorkTile tile =
        traced.next(samples, size, has_secondaries() ? max(size, static_cast<uint64_t>(speed * per_tile)) : size);
    traced.add(tile);
    return std::pair(tile, size);
  };

  std::optional<SampleCoverage> before;
  if (is_interrupted && !has_secondaries()) before = traced;
  const Stopwatch stopwatch;
  for_each_device([&](DeviceState& device) {
    double left = seconds;
    while (device.is_tracing && left >= per_tile / 4) {
      const auto [tile, asked] = take_tile(device, left);
      if (tile.size() == 0) return;
      const Stopwatch tracing;
      const std::optional stats = before ? primary_->trace_unless(is_interrupted, tile) : device.worker->trace(tile);
      if (!stats) {
        traced = before.value();
        return;
      }
      const std::scoped_lock lock(mutex);
      stats_ += *stats;
      device.unsaved.add(tile);
      device.tile_sizer.record(asked, tile.size(), tracing.seconds());
      if (!has_secondaries()) return;
      left = seconds - stopwatch.seconds();
    }
  });
}

void DeviceScheduler::run_on_primary(const std::function<void(Backend&)>& work) {
  for_each_device([&](const DeviceState& device) {
    if (!device.owned) work(*primary_);
  });
}

void DeviceScheduler::share_guide() {
  for_each_device([&](const DeviceState& device) { device.worker->upload(*scene_); });
}

Backend& DeviceScheduler::gather_on_primary() {
  if (has_secondaries()) back_up();
  return *primary_;
}

SavedFilmView DeviceScheduler::back_up() {
  if (!needs_backup()) return {*primary_->film_on_host(), coverage_};
  const auto has_unsaved = [](const DeviceState& device) { return device.unsaved.end() > 0; };
  if (backup_ && backup_->coverage == coverage_) return {backup_->film, backup_->coverage};

  Film total;
  std::mutex mutex;
  const auto collect = [&](DeviceState& device) {
    if (device.owned && !has_unsaved(device)) return;
    const std::scoped_lock lock(mutex);  // One film at a time, or the host would need memory for all of them.
    if (Film film = device.worker->film(); total.counts.empty()) {
      total = std::move(film);
    } else {
      total += film;
    }
  };
  while (!for_each_device(collect)) total = Film();

  backup_ = {std::move(total), coverage_};
  for (DeviceState& device : devices_) device.unsaved = SampleCoverage(coverage_.traced.pixels());
  if (has_secondaries()) {
    for_each_device(
        [&](DeviceState& device) { device.owned ? device.worker->clear_film() : primary_->set_film(backup_->film); });
  }
  return {backup_->film, backup_->coverage};
}

std::vector<std::string> DeviceScheduler::names() const {
  std::vector<std::string> names;
  for (const DeviceState& device : devices_) {
    if (device.is_tracing) names.push_back(device.worker->name());
  }
  return names;
}

bool DeviceScheduler::for_each_device(const std::function<void(DeviceState&)>& work) {
  const auto attempt = [&](DeviceState& device) {
    try {
      work(device);
    } catch (const SampleError&) {
      throw;  // Any other device would fail on the same sample.
    } catch (const DeviceError& error) {
      device.failure = error.what();
    }
  };
  const int threads = tbb::this_task_arena::max_concurrency();
  std::vector<std::future<void>> secondaries;
  for (DeviceState& device : std::span(devices_).subspan(1)) {
    secondaries.push_back(
        std::async(std::launch::async, [&] { ThreadArena(threads).execute([&] { attempt(device); }); }));
  }
  attempt(devices_.front());
  for (std::future<void>& secondary : secondaries) secondary.get();

  if (std::ranges::none_of(devices_, [](const DeviceState& device) { return device.failure.has_value(); })) return true;
  drop_failed();
  return false;
}

void DeviceScheduler::drop_failed() {
  const auto survives = [](const DeviceState& device) { return device.is_tracing && !device.failure; };
  const bool none_survives = std::ranges::none_of(devices_, survives);
  std::string last_failure;
  for (DeviceState& device : devices_) {
    if (!device.failure) continue;
    last_failure = *device.failure;
    losses_.push_back(fmt::format("{}: {}", device.worker->name(), last_failure));
  }

  // Go back to the backup, and below add what the surviving devices have traced since.
  coverage_ = backup_ ? backup_->coverage : FilmCoverage{.traced = SampleCoverage(scene_->constants.film.pixels())};
  if (devices_.front().failure && (backup_ || !none_survives)) {
    primary_ = make_cpu_backend();
    primary_->upload(*scene_);
    if (backup_) primary_->set_film(backup_->film);
    devices_.front() = {
        .worker = primary_.get(), .unsaved = SampleCoverage(coverage_.traced.pixels()), .is_tracing = false};
  }
  devices_.front().failure.reset();
  std::erase_if(devices_, [](const DeviceState& device) { return device.failure.has_value(); });
  if (none_survives) {
    losses_.pop_back();
    throw DeviceError(last_failure);
  }
  for (const DeviceState& device : devices_) {
    for (const WorkTile& tile : device.unsaved.tiles()) coverage_.traced.add(tile);
  }
}

}  // namespace twinray
