#pragma once

#include "render/sky/atmosphere.h"

namespace twinray::skylight {

/// A position between two neighbouring entries of a table, for linear interpolation.
struct LutPosition {
  int first;
  float fraction;

  /// `position` runs from 0 at the first of `count` entries to 1 at the last, and is clamped.
  LutPosition(float position, int count) {
    const float scaled = clamp(position, 0.0f, 1.0f) * static_cast<float>(count - 1);
    first = min(static_cast<int>(scaled), count - 2);
    fraction = scaled - static_cast<float>(first);
  }

  /// Interpolates between entry(first) and entry(first + 1).
  auto blend(auto entry) const { return entry(first) * (1 - fraction) + entry(first + 1) * fraction; }
};

/// A look-up table of spectra. Each row is a level of height, and each column is a "rise" of the sun: its zenith cosine
/// minus that of the horizon, so that 0 is sunset at any height. The levels are densest near the ground, and the
/// columns around sunset.
class SpectrumLut {
 public:
  static constexpr int column_count = 65;

  explicit SpectrumLut(int level_count) : level_count_(level_count), entries_(size_t{column_count} * level_count) {}

  float height_of(int level) const {
    return atmosphere_height * square(static_cast<float>(level) / static_cast<float>(level_count_ - 1));
  }

  LutPosition level_of(float height) const { return {sqrt(height / atmosphere_height), level_count_}; }

  static float rise_of(int column) {
    const float root = static_cast<float>(column - sunset_column) * root_per_column;
    return root * abs(root);
  }

  static LutPosition column_of(float rise) {
    const float root = rise < 0 ? -sqrt(-rise) : sqrt(rise);
    return {(root * (1 / root_per_column) + sunset_column) * (1.0f / (column_count - 1)), column_count};
  }

  Spectrum& at(int level, int column) { return entries_[level * column_count + column]; }
  const Spectrum& at(int level, int column) const { return entries_[level * column_count + column]; }

  Spectrum at(LutPosition level, LutPosition column) const {
    return level.blend([&](int row) { return column.blend([&](int entry) { return at(row, entry); }); });
  }

 private:
  // The columns run from a sun 25 degrees below the horizon, which is night, to the zenith as seen from the top of the
  // atmosphere.
  static constexpr int sunset_column = 24;
  static constexpr float root_per_column = 0.0272f;

  int level_count_;
  std::vector<Spectrum> entries_;
};

}  // namespace twinray::skylight
