#pragma once

#include <array>
#include <cassert>

#include "render/kernel/integrator/path_state.h"

namespace twinray {

/// The random numbers that shading needs for one bounce of several paths, computed with SIMD.
class DrawTable {
 public:
  static constexpr uint32_t paths = sizeof(Words) / sizeof(uint32_t);

  /// Those of one path, in the place of kernel::BounceDraws. The path must be at the table's bounce.
  class Draws {
   public:
    Draws(kernel::Sampler /*sampler*/, uint32_t /*bounce*/, const DrawTable& table, uint32_t path)
        : table_(table), path_(path) {}

    kernel::Draw operator[](kernel::Purpose purpose) const {
      assert(purpose != kernel::Purpose::free_flight);
      const Fractions& all = table_.fractions_[static_cast<uint32_t>(purpose)];
      return kernel::Draw::of(all.x[path_], all.y[path_], all.choice[path_]);
    }

   private:
    const DrawTable& table_;
    uint32_t path_;
  };

  /// Computes only the numbers that kernel::Bounce uses. The others read as zero: all of Purpose::free_flight, the
  /// `choice` of roulette and of mixes, and all of Purpose::mix unless `with_mixes`.
  void fill(uint32_t seed, Words pixels, Words samples, uint32_t bounce, bool with_mixes) {
    using kernel::Purpose;
    const Words pixel_keys = kernel::Sampler::pixel_key(seed, pixels);
    const Words reversed_samples = reverse_bits(samples);
    const auto compute = [&](Purpose purpose, bool with_choice) {
      const auto index = static_cast<uint32_t>(purpose);
      const auto [x, y, choice] =
          kernel::Sampler::fractions(pixel_keys, reversed_samples, kernel::dimension::first_of(bounce) + index);
      fractions_[index] = {x, y, with_choice ? choice : Words{}};
    };
    compute(Purpose::light, true);
    compute(Purpose::scatter, true);
    compute(Purpose::roulette, false);
    if (with_mixes) compute(Purpose::mix, false);
  }

 private:
  using Fractions = kernel::Sampler::Fractions<Words>;

  std::array<Fractions, static_cast<uint32_t>(kernel::Purpose::mix) + 1> fractions_{};
};

}  // namespace twinray
