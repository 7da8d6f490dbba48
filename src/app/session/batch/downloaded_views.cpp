#include "app/session/batch/downloaded_views.h"

#include <algorithm>

#include "app/session/renderer/aovs.h"

namespace twinray {

DownloadedViews::DownloadedViews(const Renderer& renderer, const Scene& scene, const ViewRequest& request, size_t count,
                                 BufferPool& buffers, const std::function<void()>& on_waiting)
    : progress_(renderer.progress()),
      setup_(renderer.setup()),
      pixels_(size_t{setup_.settings.width} * setup_.settings.height) {
  if (request.denoiser || setup_.layers.has_background()) images_ = resolve_image(renderer, request.denoiser);
  if (request.denoiser) noisy_ = renderer.image();
  if (setup_.layers.passes.light_groups) light_groups_ = renderer.light_groups();
  std::vector<Aov> aovs = request.aovs;
  if (setup_.settings.transparent && !images_) aovs.push_back(Aov::alpha);
  const size_t all_pixels = count * pixels_;
  size_t words = 3 * all_pixels;
  for (const Aov aov : aovs) {
    if (offsets_.emplace(aov, words).second) words += slice_of(aov, setup_.layers).channels * all_pixels;
  }
  buffer_ = buffers.acquire(words, on_waiting);

  for (const auto& [aov, offset] : offsets_)
    renderer.copy_aov_to(scene, aov, {buffer_.get() + offset, slice_of(aov, setup_.layers).channels * all_pixels});
  if (!images_) renderer.copy_image_to({reinterpret_cast<Rgb*>(buffer_.get()), all_pixels});
}

RenderResult DownloadedViews::result(uint32_t index, const CameraView& view) const {
  const uint32_t height = setup_.settings.height;
  RenderResult result{.image = images_ ? images_->rows(index * height, height) : Image(setup_.settings.width, height),
                      .progress = progress_,
                      .setup = setup_,
                      .aovs = AovImages(static_cast<uint32_t>(pixels_)),
                      .noisy = noisy_};
  result.setup.camera = view.camera;
  result.setup.settings.seed = view.seed;
  result.aovs.light_groups = light_groups_;
  for (const auto& [aov, offset] : offsets_) {
    const kernel::AovSlice slice = slice_of(aov, setup_.layers);
    result.aovs.set(slice, {buffer_, buffer_.get() + offset + index * pixels_ * slice.channels});
  }
  if (images_) return result;

  std::copy_n(reinterpret_cast<const Rgb*>(buffer_.get()) + index * pixels_, pixels_, result.image.pixels().begin());
  if (setup_.settings.transparent)
    std::ranges::copy(result.aovs.values<const float>(slice_of(Aov::alpha)), result.image.add_alpha().begin());
  return result;
}

}  // namespace twinray
