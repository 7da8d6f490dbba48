#include "app/session/batch/downloaded_views.h"

#include <algorithm>
#include <cstring>

#include "app/session/renderer/aovs.h"

namespace twinray {

DownloadedViews::DownloadedViews(const Renderer& renderer, const Scene& scene, const ViewRequest& request, size_t count,
                                 BufferPool& buffers, const std::function<void()>& on_waiting)
    : progress_(renderer.progress()),
      setup_(renderer.setup()),
      pixels_(size_t{setup_.settings.width} * setup_.settings.height) {
  std::vector<Aov> aovs = request.aovs;
  if (setup_.settings.transparent) aovs.push_back(Aov::alpha);
  const size_t all_pixels = count * pixels_;
  size_t words = 3 * all_pixels;
  for (const Aov aov : aovs) {
    if (offsets_.emplace(aov, words).second) words += slice_of(aov).channels * all_pixels;
  }
  buffer_ = buffers.acquire(words, on_waiting);

  for (const auto& [aov, offset] : offsets_)
    renderer.copy_aov_to(scene, aov, {buffer_.get() + offset, slice_of(aov).channels * all_pixels});
  const std::span colors(reinterpret_cast<Rgb*>(buffer_.get()), all_pixels);
  if (!request.denoiser) {
    renderer.copy_image_to(colors);
    return;
  }
  const Image denoised = resolve_image(renderer, request.denoiser);
  std::ranges::copy(denoised.pixels(), colors.begin());
  if (!denoised.alpha().empty())
    std::memcpy(buffer_.get() + offsets_.at(Aov::alpha), denoised.alpha().data(), denoised.alpha().size_bytes());
}

RenderResult DownloadedViews::result(uint32_t index, const CameraView& view) const {
  RenderResult result{.image = Image(setup_.settings.width, setup_.settings.height),
                      .progress = progress_,
                      .setup = setup_,
                      .aovs = AovImages(static_cast<uint32_t>(pixels_))};
  result.setup.camera = view.camera;
  result.setup.settings.seed = view.seed;
  std::copy_n(reinterpret_cast<const Rgb*>(buffer_.get()) + index * pixels_, pixels_, result.image.pixels().begin());
  for (const auto& [aov, offset] : offsets_)
    result.aovs.set(slice_of(aov), {buffer_, buffer_.get() + offset + index * pixels_ * slice_of(aov).channels});
  if (setup_.settings.transparent)
    std::ranges::copy(result.aovs.values<const float>(slice_of(Aov::alpha)), result.image.add_alpha().begin());
  return result;
}

}  // namespace twinray
