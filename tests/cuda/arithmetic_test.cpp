#include "cuda/arithmetic.h"

#include <fmt/format.h>

#include <map>

#include "support/devices.h"
#include "support/scenes.h"

namespace twinray::test {
namespace {

/// Every pair of awkward floats, then random ones of every size, then random ones near 1.
std::vector<Vec2> arguments() {
  using Limits = std::numeric_limits<float>;
  std::vector<float> awkward{Limits::quiet_NaN()};
  for (const float value : {0.0f,          Limits::denorm_min(),
                            1e-40f,        Limits::min(),
                            1e-20f,        0.125f,
                            0.25f,         0.5f,
                            1.0f,          1.5f,
                            2.0f,          pi,
                            88.7f,         103.9f,
                            0x1p23f,       0x1p31f,
                            0x1p47f,       1e30f,
                            Limits::max(), infinity}) {
    for (const float near : {std::nextafter(value, 0.0f), value, std::nextafter(value, infinity)}) {
      awkward.insert(awkward.end(), {near, -near});
    }
  }
  std::vector<Vec2> pairs;
  for (const float a : awkward) {
    for (const float b : awkward) pairs.emplace_back(a, b);
  }
  Random random;
  for (int count = 0; count < 100000; ++count) {
    const auto first = bit_cast<float>(random.bits());
    pairs.emplace_back(first, bit_cast<float>(random.bits()));
    pairs.push_back(random.in_square() * 4.0f - 2.0f);
  }
  return pairs;
}

using Arithmetic = GpuTest;

// Only that a result is NaN is compared, and not which: no NaN gets into the film.
TEST_F(Arithmetic, EveryOperationGivesTheSameBitsOnBothDevices) {
  const std::vector<Vec2> pairs = arguments();
  uint32_t operations = 0;
  operate({}, [&](const char* /*name*/, double /*result*/) { ++operations; });
  const std::vector<double> on_gpu = operate_on_gpu(pairs, operations);

  std::map<std::string, std::string> first_disputes;
  size_t next = 0;
  for (const Vec2 pair : pairs) {
    operate(pair, [&](const char* name, double ours) {
      const double theirs = on_gpu.at(next++);
      if (bit_cast<uint64_t>(ours) == bit_cast<uint64_t>(theirs) || (is_nan(ours) && is_nan(theirs))) return;
      first_disputes.try_emplace(name, fmt::format("of {:a}, {:a}: CPU {:a}, GPU {:a}", pair.x, pair.y, ours, theirs));
    });
  }
  EXPECT_THAT(first_disputes, testing::IsEmpty());
}

}  // namespace
}  // namespace twinray::test
