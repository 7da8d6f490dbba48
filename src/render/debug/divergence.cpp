#include "render/debug/divergence.h"

#include <fmt/format.h>

#include "render/device/path_record.h"

namespace twinray {
namespace {

using kernel::Stage;

/// Compares pairs of values, and remembers the first pair that differs.
class Comparer {
 public:
  explicit Comparer(uint32_t sample) : sample_(sample) {}

  void enter(uint32_t bounce, Stage stage) {
    bounce_ = bounce;
    stage_ = stage;
  }

  /// All NaNs count as equal: devices make different ones, but the film does not tell them apart.
  void compare(std::string_view name, float a, float b) {
    if (bit_cast<uint32_t>(a) == bit_cast<uint32_t>(b) || (is_nan(a) && is_nan(b))) return;
    note(name, fmt::format("{0} ({0:a})", a), fmt::format("{0} ({0:a})", b));
  }

  void compare(std::string_view name, std::integral auto a, std::integral auto b) {
    if (a != b) note(name, fmt::to_string(a), fmt::to_string(b));
  }

  void compare(std::string_view name, Vec3 a, Vec3 b, std::string_view components = "xyz") {
    for (int index = 0; index < 3; ++index) {
      if (bit_cast<uint32_t>(a[index]) == bit_cast<uint32_t>(b[index])) continue;
      compare(fmt::format("{}.{}", name, components[index]), a[index], b[index]);
    }
  }

  std::optional<Divergence> divergence;

 private:
  void note(std::string_view name, const std::string& a, const std::string& b) {
    if (!divergence) divergence = {sample_, bounce_, std::string(describe(stage_)), std::string(name), a, b};
  }

  uint32_t sample_;
  uint32_t bounce_ = 0;
  Stage stage_ = Stage::generate;
};

std::optional<Divergence> find_divergence(const kernel::PathRecord& first, const kernel::PathRecord& second) {
  Comparer comparer(first.sample.index);
  for (uint32_t bounce = 0; !comparer.divergence; ++bounce) {
    // A ray is made by the previous bounce, so a difference in it is reported for that bounce.
    comparer.compare("continues", bounce < first.steps.size(), bounce < second.steps.size());
    if (bounce == min(first.steps.size(), second.steps.size())) break;
    const kernel::Step& a = first.steps[bounce];
    const kernel::Step& b = second.steps[bounce];
    comparer.compare("next_ray.origin", a.path.origin, b.path.origin);
    comparer.compare("next_ray.direction", a.path.direction, b.path.direction);
    comparer.compare("next_ray.pdf", a.path.bsdf_pdf, b.path.bsdf_pdf);
    comparer.compare("throughput", a.path.throughput, b.path.throughput, "rgb");
    comparer.compare("roulette_scale", a.path.roulette_scale, b.path.roulette_scale);

    comparer.enter(bounce, Stage::intersect);
    comparer.compare("hit.distance", a.hit.t, b.hit.t);
    comparer.compare("hit.instance", a.hit.instance, b.hit.instance);
    comparer.compare("hit.triangle", a.hit.triangle, b.hit.triangle);

    // The GPU's emission is read after it has been added to 0, which loses the sign of a zero.
    comparer.enter(bounce, Stage::shade);
    comparer.compare("emitted", a.emitted + 0.0f, b.emitted + 0.0f, "rgb");
    comparer.compare("light.radiance", a.direct, b.direct, "rgb");
    comparer.compare("shadow_ray.origin", a.shadow_ray.origin, b.shadow_ray.origin);
    comparer.compare("shadow_ray.direction", a.shadow_ray.direction, b.shadow_ray.direction);

    comparer.enter(bounce, Stage::shadow);
    comparer.compare("light.blocked", a.is_blocked(), b.is_blocked());
    comparer.compare("light.transmitted", a.arrived + 0.0f, b.arrived + 0.0f, "rgb");
    comparer.enter(bounce, Stage::shade);
  }
  return comparer.divergence;
}

}  // namespace

std::optional<Divergence> find_divergence(std::span<const kernel::PathRecord> first,
                                          std::span<const kernel::PathRecord> second) {
  for (size_t index = 0; index < first.size(); ++index) {
    if (std::optional<Divergence> divergence = find_divergence(first[index], second[index])) return divergence;
  }
  return std::nullopt;
}

}  // namespace twinray
