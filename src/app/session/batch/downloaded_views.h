#pragma once

#include "app/session/batch/pools.h"
#include "app/session/output/render_result.h"
#include "app/session/renderer/views.h"

namespace twinray {

/// A copy of the finished views that a renderer holds, so that it can go on while they are written.
class DownloadedViews {
 public:
  DownloadedViews(const Renderer& renderer, const Scene& scene, const ViewRequest& request, size_t count,
                  BufferPool& buffers, const std::function<void()>& on_waiting);

  /// Returns one of them, as if it had been rendered alone. Its AOVs share this copy's memory.
  RenderResult result(uint32_t index, const CameraView& view) const;

 private:
  Progress progress_;
  RenderSetup setup_;
  size_t pixels_;                     ///< Of one view.
  std::shared_ptr<uint32_t> buffer_;  ///< The colours of all views, and then each AOV of all views.
  std::map<Aov, size_t> offsets_;
  std::vector<std::string> light_groups_;
  std::optional<Image> images_;  ///< Takes the place of the buffer's colours if those are denoised or composited.
  std::optional<Image> noisy_;
};

}  // namespace twinray
