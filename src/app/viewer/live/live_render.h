#pragma once

#include "app/session/output/render_result.h"
#include "app/viewer/live/frame.h"
#include "app/viewer/live/image_pool.h"
#include "app/viewer/live/pixel_paths.h"
#include "base/stopwatch.h"

namespace twinray::viewer {

struct Picked {
  NodePath path;  ///< It is empty if there is no shape.
  Vec3 position{0};
};

/// Progressively renders the latest request, in short steps, and decides when there is a frame worth showing.
///
/// After a change it gives every pixel one sample as soon as it can, at a lower resolution if need be. Once the changes
/// have stopped it renders the image that a plain Renderer would, to the bit. It is not thread-safe.
class LiveRender {
 public:
  explicit LiveRender(const DeviceOptions& options) : options_(options) {}

  /// Starts on a new request. This and step() throw InputError and DeviceError, after which there is no work until the
  /// next request. If only a switch to another device fails, the samples are kept.
  void accept(const Request& request, uint64_t serial);

  /// Returns false for a moment after a change, until a frame has shown it. Otherwise a stream of changes would never
  /// produce a frame.
  bool is_ready_for_request() const;

  /// How long until step() has something to do. It is infinite once the image is finished.
  double seconds_until_work() const;

  /// Traces for about 10 ms, and returns a frame if one is due. Once the last change has been shown, the step ends
  /// early if `has_newer_request` returns true.
  std::optional<Frame> step(const Interrupt& has_newer_request = {});

  /// The device in use. There is none before the first request, or after the device has failed.
  std::optional<Device> device() const;

  bool has_scene() const { return has_scene_; }

  /// Finds the shape at a point of the image, from (0, 0) at the top left to (1, 1).
  Picked pick(Vec2 point) const;

  /// Traces the paths of the pixel at a point of the image. Returns nothing while a preview is being rendered.
  std::optional<PixelPaths> trace_pixel(Vec2 point) const;

  /// Returns the image so far, or nothing until every pixel has a sample at full resolution.
  std::optional<RenderResult> result() const;

 private:
  /// Creates or switches the renderers to match the request. Returns whether the primary device changed.
  bool open_devices(const Request& request, UpdateReport& report);

  /// Hands the scene to the renderers, at the current resolution and sample limit.
  UpdateReport update();

  /// Whether the image is at a lower resolution, or is the whole of which only a region is wanted.
  bool is_preview() const;

  /// Goes from the preview to the image that was asked for.
  void end_preview();

  void restart();
  void trace(const Interrupt& is_interrupted);

  /// Takes a step of training the path guides.
  void train();

  /// Whether a renderer's path guide is not yet final, so that its samples may still be discarded.
  bool is_training() const;

  /// Whether the changes have stopped, and the final image is to be rendered.
  bool has_settled() const;
  void raise_limit();
  bool has_reached_limit() const;
  bool wants_more_samples() const;
  bool is_frame_due() const;
  bool shows_from_host(const Renderer& renderer) const;

  bool shows_denoised() const;
  Image image_of(const Renderer& renderer) const;
  Frame make_frame();
  RenderedImage read_image_of(const Renderer& renderer, Frame& frame);

  /// Returns what a frame from the host shows, and notes in the frame what kind of image that is.
  Image read_on_host(const Renderer& renderer, Frame& frame) const;

  /// Runs the work. If it throws InputError the scene is dropped, and after any other error the renderers are too.
  auto run_guarded(auto work);

  DeviceOptions options_;
  std::optional<Renderer> primary_;
  std::optional<Renderer> secondary_;
  bool has_scene_ = false;

  Request request_;
  uint64_t serial_ = 0;
  Scene scene_;  ///< The request's scene, with its camera and with the resolution and sample limit below.
  Upload upload_;

  uint32_t divisor_ = 1;
  std::optional<Crop> crop_;
  HostPixels around_crop_;  ///< The last preview, if there is a crop.
  kernel::LightPasses
      light_passes_;  ///< They outlast the pass that needed them, until the samples are discarded anyway.
  /// Tracing pauses at this many spp, to show a first frame or to let two renderers reach the same count.
  uint32_t spp_limit_ = 1;
  /// The spp of the unguided image that is on show. The guided one replaces it once it is about as clean.
  uint32_t spp_to_catch_up_ = 0;

  uint32_t preview_divisor_ = 1;
  double samples_per_second_ = 0;  ///< The rate at which samples are finished by all renderers together.

  double denoising_seconds_per_pixel_ = 0;

  bool has_shown_change_ = true;
  bool is_frame_pending_ = false;
  Stopwatch since_change_;
  Stopwatch since_frame_;
  HostPixels previous_frame_;  ///< The last frame, which fills the pixels that have no sample yet.
  ImagePool pool_;
};

}  // namespace twinray::viewer
