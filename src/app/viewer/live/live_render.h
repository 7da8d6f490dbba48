#pragma once

#include "app/session/output/render_result.h"
#include "app/viewer/live/frame.h"
#include "app/viewer/live/image_pool.h"
#include "app/viewer/live/pixel_paths.h"
#include "base/stopwatch.h"

namespace twinray::viewer {

/// Renders whatever was last asked for, a short pass at a time, and decides when there is a frame worth showing.
///
/// After a change it gives every pixel one sample as soon as it can, at a lower resolution if need be. Once the changes
/// have stopped it renders the image that a plain Renderer would, to the bit. For one thread.
class LiveRender {
 public:
  explicit LiveRender(const DeviceOptions& options) : options_(options) {}

  /// This and step() throw InputError and DeviceError, after which there is no work until the next request. Failing
  /// to reach another device costs no samples.
  void accept(const Request& request, uint64_t serial);

  /// False for a moment after a change, until that has been shown: a stream of changes would otherwise never be.
  bool is_ready_for_request() const;

  /// How long until step() has something to do. It is infinite once the image is finished.
  double seconds_until_work() const;

  /// Takes about 10 ms.
  std::optional<Frame> step();

  /// Absent until one has been reached, and after it has failed.
  std::optional<Device> device() const;

  bool has_scene() const { return has_scene_; }

  /// The shape at a point of the picture, from (0, 0) at the top left to (1, 1).
  NodePath pick(Vec2 point) const;

  /// Of the pixel at such a point. Absent until the image has its full size.
  std::optional<PixelPaths> trace_pixel(Vec2 point) const;

  /// Absent until every pixel of the full image has a sample.
  std::optional<RenderResult> outcome() const;

 private:
  /// Returns whether the device changed.
  bool reach_devices(const Request& request, UpdateReport& report);

  /// Hands the scene to the renderers, at the present size and limit.
  UpdateReport update();

  void begin_again();
  void trace();
  void raise_limit();
  bool has_reached_limit() const;
  bool wants_more_samples() const;
  bool is_frame_due() const;
  bool shows_from_host(const Renderer& renderer) const;

  bool shows_denoised() const;
  Image image_of(const Renderer& renderer) const;
  Frame make_frame();
  Exposure expose(const Renderer& renderer);

  /// Runs the work, and if it throws, drops whatever that has made useless.
  auto guarded(auto work);

  DeviceOptions options_;
  std::optional<Renderer> renderer_;
  std::optional<Renderer> rival_;
  bool has_scene_ = false;

  Request request_;
  uint64_t serial_ = 0;
  Scene scene_;  ///< The request's, with its camera and with the size and spp below.
  Upload upload_;

  uint32_t divisor_ = 1;
  uint32_t spp_limit_ = 1;  ///< Where tracing stops for now: for a first frame, or for two renderers to meet.
  uint32_t preview_divisor_ = 1;
  double samples_per_second_ = 0;  ///< Of all renderers in turn.

  bool has_shown_change_ = true;
  bool owes_frame_ = false;
  Stopwatch since_change_;
  Stopwatch since_frame_;
  HostPixels backdrop_;  ///< The last frame, which shows where the first sweep has not yet been.
  ImagePool pool_;
};

}  // namespace twinray::viewer
