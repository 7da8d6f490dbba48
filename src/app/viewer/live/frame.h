#pragma once

#include <memory>
#include <variant>

#include "app/session/renderer/renderer.h"
#include "app/viewer/edit/document.h"
#include "app/viewer/live/difference.h"
#include "cuda/gl/gl_interop.h"

// What the UI thread asks of the render thread, and what it gets back. Everything that these point to is immutable.

namespace twinray::viewer {

/// A part of the image, in fractions of its width and height from the top left.
struct Region {
  Vec2 lower, upper;

  bool operator==(const Region&) const = default;
};

/// What the viewport shows in place of the whole, finished render. None of it is part of the scene.
struct ViewMode {
  bool is_solid = false;  ///< The debug view `solid`.
  std::optional<Aov> pass;
  std::string light_group;  ///< The part of the pass light_groups.
  std::optional<Region> region;

  /// Whether the samples are those that `render` traces.
  bool is_whole_render() const { return !is_solid && !region; }

  bool operator==(const ViewMode&) const = default;
};

struct Request {
  Snapshot scene;
  std::string cause;  ///< The label of the edit that led to this scene, for the log of uploads.
  Camera camera;      ///< The camera that is used in place of the scene's own.
  Device device = Device::cpu;

  /// The device of a second renderer, which traces the same samples for comparison.
  std::optional<Device> secondary;
  std::shared_ptr<const Reference> reference;  ///< An image to compare with, if there is no second renderer.

  bool drops_resolution = true;  ///< Use a lower resolution while changes keep coming, if frames would be slow.
  bool is_paused = false;        ///< Stop once every pixel has a sample.
  bool denoises = false;         ///< It is ignored while two devices are compared.
  bool leaves_frames_on_gpu = true;
  ViewMode mode;  ///< It must be the default during a comparison.

  /// The samples per pixel of the finished frame. A solid view needs only enough to smooth its edges.
  uint32_t spp() const { return mode.is_solid ? min(scene->settings.spp, 16U) : scene->settings.spp; }

  bool operator==(const Request&) const = default;
};

using HostPixels = std::shared_ptr<const Image>;
using DevicePixels = std::shared_ptr<const cuda::DeviceImage>;

/// One renderer's image and progress at one moment.
struct RenderedImage {
  std::variant<HostPixels, DevicePixels> pixels;
  Device device = Device::cpu;
  std::string device_name;
  Progress progress;
  uint64_t gpu_memory = 0;
};

/// The cost of bringing the renderer up to date with an edit, or of moving to another device.
struct Upload {
  uint64_t serial = 0;  ///< The serial of the request.
  std::string cause;
  UpdateReport report;
};

/// One result of the render thread, ready to be shown.
struct Frame {
  uint64_t serial = 0;  ///< The serial of the request.
  Request request;
  RenderedImage primary;
  std::optional<RenderedImage> secondary;
  /// The difference from the second renderer's image, or from a reference of the same size.
  std::shared_ptr<const Difference> difference;

  HostPixels pass_values;      ///< Those of a pass, of which `primary` is a picture.
  bool shows_radiance = true;  ///< If false, `primary` is to be shown without the scene's exposure and tone curve.
  bool is_denoised = false;

  uint32_t divisor = 1;   ///< A preview's width and height are the scene's, divided by this.
  bool is_final = false;  ///< Whether the frame has every sample, at full resolution.

  std::optional<float> center_depth;  ///< The distance to the surface in the middle of the image.
  Upload upload;                      ///< The most recent upload.
};

}  // namespace twinray::viewer
