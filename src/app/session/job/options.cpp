#include "app/session/job/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/session/setup/values.h"
#include "base/error.h"

namespace twinray {
namespace {

/// Runs `parse`, and throws the same message for whichever part of the text it fails on.
auto with_error_message(std::string_view message, auto parse) {
  try {
    return parse();
  } catch (const InputError&) {
    throw InputError(std::string(message));
  }
}

Interval parse_interval(std::string_view text, uint32_t limit) {
  const std::vector parts = split(text, ':');
  const uint32_t begin = parse_whole_number(parts.front(), non_negative);
  return {begin, parse_whole_number(parts.size() == 2 ? parts[1] : "", {begin + 1.0, static_cast<double>(limit)})};
}

}  // namespace

Interval parse_samples(std::string_view text) {
  return with_error_message("must be A:B, for the samples from A to B-1",
                            [&] { return parse_interval(text, limits::samples_per_pixel); });
}

FrameRange parse_frames(std::string_view text) {
  if (text == "all") return {};
  return with_error_message(
      fmt::format("must be all, or A:B for the frames from A to B-1, with B at most {}", most_frames), [&] {
        const auto [begin, end] = parse_interval(text, most_frames);
        return FrameRange{begin, end};
      });
}

Crop parse_crop(std::string_view text) {
  return with_error_message("must be WIDTHxHEIGHT+X+Y, with X and Y counted from the top left", [&] {
    const std::vector parts = split(text, '+');
    const ImageSize size = parse_image_size(parts.size() == 3 ? parts[0] : "");
    return Crop{parse_whole_number(parts[1], non_negative), parse_whole_number(parts[2], non_negative), size.width,
                size.height};
  });
}

double parse_seconds(std::string_view text) {
  return with_error_message("must be a time such as 90, 90s, 1.5m or 2h", [&] {
    for (const auto& [unit, seconds] : {std::pair{'s', 1}, {'m', 60}, {'h', 3600}}) {
      if (text.ends_with(unit)) return seconds * parse_limit(text.substr(0, text.size() - 1));
    }
    return parse_limit(text);
  });
}

std::vector<DeviceName> parse_devices(std::string_view text) {
  return with_error_message("must be a list of cpu, gpu0, gpu1 and so on, gpus for every GPU, or all", [&] {
    std::vector<DeviceName> devices;
    for (const std::string_view name : split(text, ',')) {
      if (name == "gpus" || name == "all") devices.push_back({Device::gpu});
      if (name == "cpu" || name == "all") devices.push_back({Device::cpu});
      if (name == "gpus" || name == "all" || name == "cpu") continue;
      devices.push_back(
          {Device::gpu,
           name == "gpu" ? 0 : parse_whole_number(name.starts_with("gpu") ? name.substr(3) : "", {0, 1023})});
    }
    return devices;
  });
}

std::vector<Aov> parse_aovs(std::string_view text) {
  if (text == "none") return {};
  return with_error_message(
      fmt::format("must be none, or a list of all, lighting, {}", fmt::join(names_of(Aov{}), ", ")), [&] {
        const auto named = [](std::string_view name) {
          if (name == "all") return data_aovs();
          return name == "lighting" ? lighting_aovs()
                                    : std::vector{static_cast<Aov>(parse_name(name, names_of(Aov{})))};
        };
        std::vector<Aov> aovs;
        for (const std::string_view name : split(text, ',')) {
          for (const Aov aov : named(name)) {
            if (std::ranges::count(aovs, aov) == 0) aovs.push_back(aov);
          }
        }
        return aovs;
      });
}

}  // namespace twinray
