#pragma once

#include <set>

#include "app/session/job/options.h"

namespace twinray {

/// The values from `low` to `high`, among which each view gets one.
struct ValueRange {
  float low, high;

  double at(double fraction) const { return low + fraction * (double{high} - low); }
};

enum class ViewLayout : uint8_t { sphere, ring };
enum class CameraFormat : uint8_t { nerf, colmap };
enum class AnnotationFormat : uint8_t { coco, bop };

constexpr std::array<std::string_view, 2> names_of(ViewLayout /*tag*/) { return {"sphere", "ring"}; }
constexpr std::array<std::string_view, 2> names_of(CameraFormat /*tag*/) { return {"nerf", "colmap"}; }
constexpr std::array<std::string_view, 2> names_of(AnnotationFormat /*tag*/) { return {"coco", "bop"}; }

/// Where the cameras stand around a model. Angles are in degrees.
struct ViewOptions {
  uint32_t count = 24;
  ViewLayout layout = ViewLayout::sphere;
  std::optional<ValueRange> elevation;  ///< By default all of a sphere, and 20 degrees for a ring.
  std::optional<ValueRange> distance;   ///< By default, the least from which the model's bounding sphere is seen whole.
  ValueRange fov{40, 40};
  Projection projection = Projection::perspective;
  Distortion distortion{};
  bool are_shared = false;  ///< All models get the same views and HDRI.
};

/// Every `count`-th model, from the one at `index` on.
struct Shard {
  uint32_t index = 0, count = 1;
};

/// All that `render batch` takes on its command line.
struct BatchOptions {
  RenderOptions render;
  JobOptions job;
  std::vector<std::filesystem::path> inputs;

  bool keeps_size = false;
  bool keeps_lights = false;
  bool keeps_culling = false;

  ViewOptions views;
  std::optional<std::filesystem::path> views_from;
  bool shares_seed = false;

  std::set<CameraFormat> cameras;
  std::set<AnnotationFormat> annotations;
  std::optional<std::filesystem::path> classes;
  bool writes_mesh = false;

  Shard shard;
  std::optional<std::filesystem::path> log;
  double timeout = 300;  ///< The seconds for which a model may make no progress.
  bool overwrites = false;
  bool stops_at_failure = false;

  /// The flags that decide what the files hold, as they were given. Those that name files are not among them.
  std::vector<std::string> deciding_flags;
  /// The program's own arguments, with which it starts its workers.
  std::vector<std::string> arguments;
  /// In a worker process, the name of its device: cpu, gpu0, gpu1 and so on, or auto.
  std::optional<std::string> worker_device;
};

}  // namespace twinray
