#include "render/device/sample_coverage.h"

#include <algorithm>

namespace twinray {
namespace {

uint32_t overlap(Interval a, Interval b) {
  const uint32_t begin = max(a.begin, b.begin);
  return max(min(a.end, b.end), begin) - begin;
}

/// Inserts an interval into a sorted list, merging it with those that it touches. It must overlap none of them.
void insert_joining(std::vector<Interval>& intervals, Interval added) {
  std::erase_if(intervals, [&](Interval other) {
    if (other.end != added.begin && other.begin != added.end) return false;
    added = {min(added.begin, other.begin), max(added.end, other.end)};
    return true;
  });
  intervals.insert(std::ranges::upper_bound(intervals, added.begin, {}, &Interval::begin), added);
}

}  // namespace

WorkTile SampleCoverage::next(Interval samples, uint64_t size, uint64_t sweep_size) const {
  for (auto band = std::prev(bands_.upper_bound(samples.begin)); band != bands_.end() && pixels_ > 0; ++band) {
    const uint32_t first = max(band->first, samples.begin);
    if (first >= samples.end) break;
    const Pixels& have = band->second;
    // Find the first run of pixels that lacks this band's samples.
    const size_t skipped = !have.empty() && have.front().begin == 0 ? 1 : 0;
    const Interval gap{skipped > 0 ? have.front().end : 0, skipped < have.size() ? have[skipped].begin : pixels_};
    if (gap.size() == 0) continue;

    const auto above = std::next(band);
    uint64_t height = (above == bands_.end() ? samples.end : min(above->first, samples.end)) - first;
    if (have.empty()) height = clamp<uint64_t>(sweep_size / pixels_, 1, height);
    return {.first_pixel = gap.begin,
            .pixel_count = static_cast<uint32_t>(clamp<uint64_t>(size / height, 1, gap.size())),
            .first_sample = first,
            .sample_count = static_cast<uint32_t>(height)};
  }
  return {};
}

bool SampleCoverage::add(const WorkTile& tile) {
  const Interval pixels{tile.first_pixel, tile.first_pixel + tile.pixel_count};
  const Interval samples{tile.first_sample, tile.first_sample + tile.sample_count};
  if (pixels.end < pixels.begin || pixels.end > pixels_ || samples.end < samples.begin) return false;
  if (tile.size() == 0) return true;
  const auto band_of = [&](uint32_t sample) { return std::prev(bands_.upper_bound(sample)); };
  for (auto band = band_of(samples.begin); band != bands_.end() && band->first < samples.end; ++band) {
    if (std::ranges::any_of(band->second, [&](Interval had) { return overlap(had, pixels) > 0; })) return false;
  }

  // Split the bands at the tile's edges, add its pixels, and merge neighbouring bands that have become equal.
  for (const uint32_t edge : {samples.begin, samples.end}) bands_.try_emplace(edge, band_of(edge)->second);
  for (auto band = bands_.find(samples.begin); band->first < samples.end; ++band) insert_joining(band->second, pixels);
  for (auto band = std::next(bands_.begin()); band != bands_.end();)
    band = band->second == std::prev(band)->second ? bands_.erase(band) : std::next(band);
  return true;
}

std::vector<WorkTile> SampleCoverage::tiles() const {
  std::vector<WorkTile> tiles;
  for (auto band = bands_.begin(); band != bands_.end(); ++band) {
    for (const Interval pixels : band->second)
      tiles.push_back({pixels.begin, pixels.size(), band->first, std::next(band)->first - band->first});
  }
  return tiles;
}

uint64_t SampleCoverage::samples(Interval within) const {
  uint64_t count = 0;
  for (const WorkTile& tile : tiles())
    count += uint64_t{tile.pixel_count} * overlap({tile.first_sample, tile.first_sample + tile.sample_count}, within);
  return count;
}

uint32_t SampleCoverage::complete_spp() const {
  uint32_t count = 0;
  for (const WorkTile& tile : tiles()) count += tile.pixel_count == pixels_ ? tile.sample_count : 0;
  return count;
}

}  // namespace twinray
