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

std::span<const uint32_t> chosen_in(const FilmCoverage& coverage) {
  return coverage.chosen ? std::span(*coverage.chosen) : std::span<const uint32_t>();
}

}  // namespace

DeviceScheduler::DeviceScheduler(std::unique_ptr<Backend> lead) : lead_(std::move(lead)) {
  members_.push_back({.worker = lead_.get()});
}

void DeviceScheduler::add_helper(std::unique_ptr<Worker> helper) {
  members_.push_back({.worker = helper.get()});
  members_.back().owned = std::move(helper);
}

uint64_t DeviceScheduler::upload(const FlatScene& scene) {
  // A device that cannot take the scene is the user's to know of at once, and is not merely dropped.
  uint64_t bytes = 0;
  for (const Member& member : members_) bytes += member.worker->upload(scene);
  scene_ = &scene;
  return bytes;
}

void DeviceScheduler::replace_lead(std::unique_ptr<Backend> lead, bool has_scene) {
  if (has_scene) lead->choose_pixels(chosen_in(coverage_));
  if (has_scene && coverage_.samples() > 0) lead->set_film(lead_->film());
  lead_ = std::move(lead);
  members_.front() = {.worker = lead_.get(), .unsaved = members_.front().unsaved};
}

void DeviceScheduler::start() {
  coverage_ = {.traced = SampleCoverage(scene_->constants.film.pixels())};
  backup_.reset();
  stats_ = {};
  announce_coverage();
  if (std::exchange(has_exposed_films_, false)) for_each_member([](Member& member) { member.worker->clear_film(); });
}

void DeviceScheduler::resume(SavedFilm saved) {
  start();
  has_exposed_films_ = true;
  coverage_ = saved.coverage;
  if (needs_back_up()) backup_ = saved;
  lead_->set_film(std::move(saved.film));
  announce_coverage();
}

void DeviceScheduler::choose(std::vector<uint32_t> pixels) {
  const auto count = static_cast<uint32_t>(pixels.size());
  if (count == coverage_.traced.pixels()) return;
  const uint32_t spp = coverage_.traced.end();
  coverage_ = {std::move(pixels), coverage_.samples() - uint64_t{count} * spp, SampleCoverage(count)};
  coverage_.traced.add({0, count, 0, spp});
  if (has_helpers()) backup_.value().coverage = coverage_;
  announce_coverage();
}

void DeviceScheduler::announce_coverage() {
  for (Member& member : members_) member.unsaved = SampleCoverage(coverage_.traced.pixels());
  for_each_member([&](Member& member) { member.worker->choose_pixels(chosen_in(coverage_)); });
}

void DeviceScheduler::trace(Interval samples, double seconds) {
  // With helpers, each takes several shorter passes, so that they all end at about the same time.
  const double per_pass = has_helpers() ? seconds / 4 : seconds;
  has_exposed_films_ = true;
  SampleCoverage& traced = coverage_.traced;
  std::mutex mutex;
  const auto take_pass = [&](const Member& member, double left) {
    const std::scoped_lock lock(mutex);
    double speed = 0;
    for (const Member& each : members_) speed += each.tile_sizer.speed();
    if (has_helpers() && speed > 0) {
      const uint64_t missing = uint64_t{traced.pixels()} * samples.size() - traced.samples(samples);
      left = min(left, max(static_cast<double>(missing) / speed, per_pass / 16));
    }
    const uint64_t size = member.tile_sizer.size_for(min(per_pass, left), member.worker->small_tile());
    const WorkTile pass =
        traced.next(samples, size, has_helpers() ? max(size, static_cast<uint64_t>(speed * per_pass)) : size);
    traced.add(pass);
    return std::pair(pass, size);
  };

  const Stopwatch stopwatch;
  for_each_member([&](Member& member) {
    double left = seconds;
    while (member.is_tracing && left >= per_pass / 4) {
      const auto [pass, asked] = take_pass(member, left);
      if (pass.size() == 0) return;
      const Stopwatch tracing;
      const kernel::TraceStats stats = member.worker->trace(pass);
      const std::scoped_lock lock(mutex);
      stats_ += stats;
      member.unsaved.add(pass);
      member.tile_sizer.record(asked, pass.size(), tracing.seconds());
      if (!has_helpers()) return;
      left = seconds - stopwatch.seconds();
    }
  });
}

Backend& DeviceScheduler::gathered() {
  if (has_helpers()) back_up();
  return *lead_;
}

SavedFilmView DeviceScheduler::back_up() {
  if (!needs_back_up()) return {*lead_->film_on_host(), coverage_};
  const auto has_unsaved = [](const Member& member) { return member.unsaved.end() > 0; };
  if (backup_ && backup_->coverage == coverage_) return {backup_->film, backup_->coverage};

  Film total;
  std::mutex mutex;
  const auto collect = [&](Member& member) {
    if (member.owned && !has_unsaved(member)) return;
    const std::scoped_lock lock(mutex);  // One at a time, or the host would need room for all.
    if (Film film = member.worker->film(); total.counts.empty()) {
      total = std::move(film);
    } else {
      total += film;
    }
  };
  while (!for_each_member(collect)) total = Film();

  backup_ = {std::move(total), coverage_};
  for (Member& member : members_) member.unsaved = SampleCoverage(coverage_.traced.pixels());
  if (has_helpers()) {
    for_each_member(
        [&](Member& member) { member.owned ? member.worker->clear_film() : lead_->set_film(backup_->film); });
  }
  return {backup_->film, backup_->coverage};
}

std::vector<std::string> DeviceScheduler::names() const {
  std::vector<std::string> names;
  for (const Member& member : members_) {
    if (member.is_tracing) names.push_back(member.worker->name());
  }
  return names;
}

bool DeviceScheduler::for_each_member(const std::function<void(Member&)>& work) {
  const auto attempt = [&](Member& member) {
    try {
      work(member);
    } catch (const SampleError&) {
      throw;  // Any other device would meet it too.
    } catch (const DeviceError& error) {
      member.failure = error.what();
    }
  };
  const int threads = tbb::this_task_arena::max_concurrency();
  std::vector<std::future<void>> helpers;
  for (Member& member : std::span(members_).subspan(1)) {
    helpers.push_back(std::async(std::launch::async, [&] { ThreadArena(threads).execute([&] { attempt(member); }); }));
  }
  attempt(members_.front());
  for (std::future<void>& helper : helpers) helper.get();

  if (std::ranges::none_of(members_, [](const Member& member) { return member.failure.has_value(); })) return true;
  drop_failed();
  return false;
}

void DeviceScheduler::drop_failed() {
  const auto is_left = [](const Member& member) { return member.is_tracing && !member.failure; };
  const bool is_the_end = std::ranges::none_of(members_, is_left);
  std::string last_failure;
  for (Member& member : members_) {
    if (!member.failure) continue;
    last_failure = *member.failure;
    losses_.push_back(fmt::format("{}: {}", member.worker->name(), last_failure));
  }

  coverage_ = backup_ ? backup_->coverage : FilmCoverage{.traced = SampleCoverage(scene_->constants.film.pixels())};
  if (members_.front().failure && (backup_ || !is_the_end)) {
    lead_ = make_cpu_backend();
    lead_->upload(*scene_);
    if (backup_) lead_->set_film(backup_->film);
    members_.front() = {
        .worker = lead_.get(), .unsaved = SampleCoverage(coverage_.traced.pixels()), .is_tracing = false};
  }
  members_.front().failure.reset();
  std::erase_if(members_, [](const Member& member) { return member.failure.has_value(); });
  if (is_the_end) {
    losses_.pop_back();
    throw DeviceError(last_failure);
  }
  for (const Member& member : members_) {
    for (const WorkTile& pass : member.unsaved.passes()) coverage_.traced.add(pass);
  }
}

}  // namespace twinray
