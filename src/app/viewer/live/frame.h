#pragma once

#include <memory>
#include <variant>

#include "app/session/renderer/renderer.h"
#include "app/viewer/edit/document.h"
#include "app/viewer/live/difference.h"
#include "cuda/gl/gl_interop.h"

// What the window asks of the render thread, and what it gets back. Whatever these point to never changes.

namespace twinray::viewer {

struct Request {
  Snapshot scene;
  std::string cause;  ///< What led to this scene, for the record of its upload.
  Camera camera;      ///< In place of the scene's own.
  Device device = Device::cpu;

  std::optional<Device> rival;                 ///< A second renderer, which traces the same samples.
  std::shared_ptr<const Reference> reference;  ///< An image to compare with, where there is no rival.

  bool drops_resolution = true;  ///< While changes keep coming, if frames would be slow.
  bool is_paused = false;        ///< Stops once every pixel has a sample.
  bool denoises = false;         ///< Unless there is a rival.
  bool leaves_frames_on_gpu = true;

  bool operator==(const Request&) const = default;
};

using HostPixels = std::shared_ptr<const Image>;
using DevicePixels = std::shared_ptr<const cuda::DeviceImage>;

/// One renderer's film, at one moment.
struct Exposure {
  std::variant<HostPixels, DevicePixels> pixels;
  Device device = Device::cpu;
  std::string device_name;
  Progress progress;
  uint64_t gpu_memory = 0;
};

/// What it took to bring the renderer up to date with an edit, or to move to another device.
struct Upload {
  uint64_t serial = 0;  ///< Of the request.
  std::string cause;
  UpdateReport report;
};

struct Frame {
  uint64_t serial = 0;  ///< Of the request.
  Request request;
  Exposure own;
  std::optional<Exposure> rival;
  std::shared_ptr<const Difference> difference;  ///< From the rival, or from a reference of the same size.

  uint32_t divisor = 1;   ///< Of the scene's width and height.
  bool is_final = false;  ///< It has every sample, at the full size.

  std::optional<float> center_depth;  ///< To what is in the middle of the picture.
  Upload upload;                      ///< The latest.
};

}  // namespace twinray::viewer
