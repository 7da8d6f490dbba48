#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <fstream>

#include "app/cli/commands.h"
#include "app/cli/selftest_scenes.h"
#include "app/session/setup/devices.h"
#include "base/image/identity.h"
#include "base/stopwatch.h"
#include "cuda/inventory.h"
#include "render/debug/arithmetic.h"

namespace twinray::cli {
namespace {

constexpr float answer_tolerance = 0.01f;

#ifdef __clang__
constexpr const char* compiler = __VERSION__;
#else
constexpr const char* compiler = "GCC " __VERSION__;
#endif

void print_row(std::string_view label, std::string_view text) { print_result(fmt::format("{:<10}{}\n", label, text)); }

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(min(line.find(':') + 2, line.size()));
  }
  return "unnamed";
}

Rgb mean_of(const Image& image) {
  DVec3 total(0);
  for (const Rgb pixel : image.pixels()) total += DVec3(pixel);
  return total / static_cast<double>(image.pixels().size());
}

/// Runs the checks on one device after another, prints each result, and counts the failures.
class SelftestRunner {
 public:
  void run(std::string_view title, Device device, const DeviceOptions& options, const ArithmeticProbe& calculate) {
    print_result(fmt::format("\n{}\n", title));
    try {
      const std::vector<std::string> faults = find_arithmetic_faults(calculate);
      for (const std::string& fault : faults) report(false, "arithmetic", fault);
      if (faults.empty()) report(true, "arithmetic", format_count(operation_count(), "operation"));
      Renderer renderer(device, options);
      for (const SelftestScene& scene : scenes_) run(scene, renderer);
    } catch (const DeviceError& error) {
      report(false, "device", error.what());
    }
  }

  uint32_t failures() const { return failures_; }

 private:
  void run(const SelftestScene& test, Renderer& renderer) {
    renderer.update(test.scene);
    renderer.render();
    const Image image = renderer.image();
    const std::string hash = image_hash(image);
    const float error = test.answer ? max_component(abs(mean_of(image) / *test.answer - 1.0f)) : 0;
    report(hash == test.hash && error <= answer_tolerance, test.name,
           fmt::format("{}{}{}", hash, hash == test.hash ? "" : ", but " + test.hash + " is pinned",
                       test.answer ? fmt::format(", {:.2f}% from the known answer", 100 * error) : ""));
  }

  void report(bool passes, std::string_view subject, std::string_view text) {
    if (!passes) ++failures_;
    print_result(fmt::format("  {:<8}{:<14}{}\n", passes ? "ok" : "FAILED", subject, text));
  }

  std::vector<SelftestScene> scenes_ = selftest_scenes();
  uint32_t failures_ = 0;
};

/// Prints the CUDA version, the driver and the GPUs. Returns how many GPUs there are to test.
size_t list_gpus(std::optional<Device> wanted) {
  if (wanted == Device::cpu) return 0;
  const cuda::Inventory inventory = cuda::take_inventory();
  print_row("CUDA", inventory.toolkit.empty() ? "not in this build" : inventory.toolkit);
  print_row("Driver", inventory.driver.empty() ? "none" : inventory.driver);
  for (size_t index = 0; index < inventory.devices.size(); ++index)
    print_row(fmt::format("GPU {}", index), inventory.devices[index]);
  if (!inventory.devices.empty()) return inventory.devices.size();

  const std::string problem = find_gpu_problem().value_or("CUDA shows none");
  if (wanted == Device::gpu) throw DeviceError("the GPU cannot be used: " + problem);
  print_row("GPU", "not tested: " + problem);
  return 0;
}

}  // namespace

ExitStatus selftest_command(const RenderOptions& options) {
  const Stopwatch stopwatch;
  utsname system{};
  uname(&system);
  print_row("Twinray", fmt::format("{}, built by {}", TWINRAY_VERSION, compiler));
  print_row("System", fmt::format("{} {} {}", system.sysname, system.release, system.machine));
  print_row("CPU", fmt::format("{}, {}", processor_name(), Renderer(Device::cpu, options.resources).device_name()));
  const size_t gpus = list_gpus(options.device);

  SelftestRunner runner;
  if (options.device != Device::gpu) runner.run("On the CPU", Device::cpu, options.resources, operate_on_cpu);
  for (DeviceOptions one = options.resources; one.gpu_index < gpus; ++one.gpu_index) {
    runner.run(fmt::format("On GPU {}", one.gpu_index), Device::gpu, one,
               std::bind_front(cuda::operate_on_gpu, one.gpu_index));
  }

  const bool passes = runner.failures() == 0;
  print_result(fmt::format("\n{} in {}\n", passes ? "Passed" : "FAILED " + format_count(runner.failures(), "check"),
                           format_duration(stopwatch.seconds())));
  return passes ? ExitStatus::done : ExitStatus::different;
}

}  // namespace twinray::cli
