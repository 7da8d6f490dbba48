#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/session/renderer/aovs.h"
#include "app/session/renderer/renderer.h"
#include "scene/io/load.h"

namespace twinray {

inline constexpr uint32_t most_frames = 1'000'000;

struct ImageSize {
  uint32_t width, height;
};

/// Which scene to load, and the settings that take the place of its own.
struct SceneOptions {
  std::optional<std::filesystem::path> path;  ///< If absent, the built-in scene.
  bool strict = false;                        ///< Warnings about the scene are errors.
  bool hides_warnings = false;                ///< Another process prints them, or the caller reports them.

  LoadOptions loading{.may_be_saved = false};

  std::optional<std::string> camera;  ///< The name of one of the scene's cameras, or "auto".
  std::optional<uint32_t> frame;
  std::optional<uint32_t> turntable;  ///< The frames in which the cameras circle the scene.
  std::optional<std::string> turn;    ///< What turns on it: "camera", "product", or the name of a node.
  std::optional<float> fps;
  std::optional<float> shutter;
  bool plays = false;  ///< The caller will go through frames.
  std::optional<ImageSize> size;
  std::optional<uint32_t> spp;
  std::optional<uint32_t> max_bounces;
  std::optional<uint32_t> seed;
  bool has_seed_per_image = false;  ///< Each frame and camera derives a seed of its own from the scene's.
  std::optional<Filter> filter;
  std::optional<Guiding> guiding;
  std::optional<float> firefly_clamp;
  bool transparent = false;
  std::optional<DebugView> debug_view;

  std::optional<float> exposure;
  std::optional<ToneCurve> tone_curve;
  std::optional<float> gamma;
  std::optional<float> white_balance;
  std::optional<float> tint;
  std::optional<std::string> ocio_config, ocio_display, ocio_view, ocio_look;

  std::optional<ColorSpace> color_space;
  bool half = false;
  std::optional<ExrCompression> compression;
  std::optional<uint32_t> bit_depth;

  std::vector<std::string> flags;  ///< The flags that affect the scene, as they were given, for replay_command().
};

/// What every program that renders takes on its command line.
struct RenderOptions {
  SceneOptions scene;
  std::optional<Device> device;  ///< If absent, the GPU if it is usable.
  DeviceOptions resources;
  std::vector<std::filesystem::path> images;
  std::optional<std::filesystem::path> stats;
  std::vector<Aov> aovs;             ///< The AOVs to save with the images.
  std::optional<float> depth_scale;  ///< The steps of a depth PNG to a metre.
  bool quiet = false;
};

}  // namespace twinray
