#include "render/schedule/device_scheduler.h"

#include <gmock/gmock.h>

#include <atomic>

#include "base/error.h"
#include "render/cpu/cpu_backend.h"
#include "render/flatten/flattener.h"
#include "support/scenes.h"

namespace twinray {
namespace {

/// A CPU back end that throws from every call once `is_broken` is set. Its film is then lost, as a failed GPU's is.
class FailingBackend final : public Backend {
 public:
  explicit FailingBackend(const std::atomic<bool>& is_broken) : is_broken_(&is_broken) {}

  std::string name() const override { return "fragile"; }
  uint64_t initial_tile_size() const override { return 64; }
  uint64_t upload(const FlatScene& scene) override { return device().upload(scene); }
  void set_active_pixels(std::span<const uint32_t> pixels) override { device().set_active_pixels(pixels); }
  kernel::TraceStats trace(const WorkTile& tile) override { return device().trace(tile); }
  void clear_film() override { device().clear_film(); }
  Film film() const override { return device().film(); }
  void set_film(Film film) override { device().set_film(std::move(film)); }
  std::vector<kernel::PathRecord> record(const WorkTile& tile) override { return device().record(tile); }
  void resolve(kernel::FilmValue value, std::span<uint32_t> output) override { device().resolve(value, output); }
  void trace_aovs(std::span<const kernel::AovSlice> slices, uint32_t samples, const FlatLabels& labels) override {
    device().trace_aovs(slices, samples, labels);
  }
  void probe(std::span<const kernel::Ray> rays, std::span<kernel::ProbeHit> hits) override {
    device().probe(rays, hits);
  }
  void copy_aov_to(kernel::AovSlice slice, std::span<uint32_t> output) override { device().copy_aov_to(slice, output); }
  void denoise(kernel::FilmPart part, std::span<Rgb> pixels, std::span<float> alpha) override {
    device().denoise(part, pixels, alpha);
  }
  void copy_from_host(std::span<const Rgb> pixels, std::span<Rgb> output) override {
    device().copy_from_host(pixels, output);
  }
  void train_guide(const kernel::TrainingRun& run, std::span<kernel::CellSums> sums) override {
    device().train_guide(run, sums);
  }
  std::vector<float> noise() override { return device().noise(); }

 private:
  Backend& device() const {
    if (*is_broken_) throw DeviceError("it fell off the bus");
    return *cpu_;
  }

  const std::atomic<bool>* is_broken_;
  std::unique_ptr<Backend> cpu_ = make_cpu_backend();
};

class DeviceSchedulerTest : public testing::Test {
 protected:
  static constexpr uint32_t side = 16;

  DeviceSchedulerTest() { flattener.update(test::resized(test::scene_at("assets/cornell-box.json"), side, side, 1)); }

  DeviceScheduler scheduler_with_devices(size_t count) {
    DeviceScheduler scheduler(std::make_unique<FailingBackend>(is_broken[0]));
    for (size_t index = 1; index < count; ++index)
      scheduler.add_secondary(std::make_unique<FailingBackend>(is_broken.at(index)));
    scheduler.upload(flattener.flat());
    scheduler.start();
    return scheduler;
  }

  static void trace_up_to(DeviceScheduler& scheduler, uint32_t spp) {
    while (scheduler.coverage().traced.complete_spp() < spp) scheduler.trace({0, spp}, 0.002);
  }

  static const Film& finish(DeviceScheduler& scheduler, uint32_t spp) {
    do {
      trace_up_to(scheduler, spp);
    } while (scheduler.back_up().coverage.traced.complete_spp() < spp);
    return scheduler.back_up().film;
  }

  Film reference_film(uint32_t spp) {
    const auto cpu = make_cpu_backend();
    cpu->upload(flattener.flat());
    cpu->trace({0, side * side, 0, spp});
    return cpu->film();
  }

  Flattener flattener;
  std::array<std::atomic<bool>, 3> is_broken{};
};

TEST_F(DeviceSchedulerTest, TheOthersMakeUpForAnyDeviceThatFailsAtAnyStage) {
  const Film expected = reference_film(48);
  for (size_t failing = 0; failing < 3; ++failing) {
    for (const bool has_backup : {false, true}) {
      for (const uint32_t fails_at : {32, 48}) {
        DeviceScheduler scheduler = scheduler_with_devices(3);
        trace_up_to(scheduler, 16);
        if (has_backup) scheduler.back_up();
        trace_up_to(scheduler, fails_at);
        is_broken.at(failing) = true;
        EXPECT_EQ(finish(scheduler, 48), expected) << failing << has_backup << fails_at;
        EXPECT_EQ(scheduler.primary().film(), expected);
        EXPECT_THAT(scheduler.take_losses(), testing::ElementsAre("fragile: it fell off the bus"));
        is_broken.at(failing) = false;
      }
    }
  }
}

TEST_F(DeviceSchedulerTest, TheBackupOutlastsTheLastDevice) {
  for (const size_t count : {1, 2}) {
    DeviceScheduler scheduler = scheduler_with_devices(count);
    finish(scheduler, 16);
    trace_up_to(scheduler, 24);
    is_broken[0] = is_broken[1] = true;
    EXPECT_THROW(trace_up_to(scheduler, 32), DeviceError);
    EXPECT_EQ(scheduler.coverage().traced.end(), 16);
    EXPECT_EQ(scheduler.gather_on_primary().film(), reference_film(16));
    is_broken[0] = is_broken[1] = false;
  }
}

}  // namespace
}  // namespace twinray
