#include "app/session/renderer/oidn.h"

#include "base/error.h"

#ifdef TWINRAY_HAS_OIDN
#include <fmt/format.h>
#include <OpenImageDenoise/oidn.hpp>

#include <algorithm>
#include <vector>

#include "cuda/gpu_backend.h"
#endif

namespace twinray {

#ifdef TWINRAY_HAS_OIDN

namespace {

/// Returns OIDN's device for one of our GPUs if it has one, and otherwise its CPU.
oidn::DeviceRef oidn_device_for(std::optional<uint32_t> gpu) {
  for (int index = 0; gpu && index < oidn::getNumPhysicalDevices(); ++index) {
    oidn::PhysicalDeviceRef physical(index);
    if (physical.get<oidn::DeviceType>("type") != oidn::DeviceType::CUDA || !physical.get<bool>("uuidSupported"))
      continue;
    const auto uuid = physical.get<oidn::UUID>("uuid");
    if (fmt::format("{:02x}", fmt::join(uuid.bytes, "")) == cuda::visible_gpus().at(*gpu)) return physical.newDevice();
  }
  return oidn::newDevice(oidn::DeviceType::CPU);
}

/// OIDN's filter for ray-traced images, with its guides.
class OidnFilter {
 public:
  OidnFilter(uint32_t width, uint32_t height, const kernel::DenoiserGuides& guides, std::optional<uint32_t> gpu)
      : device_(oidn_device_for(gpu)) {
    device_.commit();
    throw_if_failed();
    filter_ = device_.newFilter("RT");
    const auto add_image = [&](const char* name) {
      const oidn::BufferRef buffer = device_.newBuffer(guides.albedo.size() * sizeof(Rgb));
      filter_.setImage(name, buffer, oidn::Format::Float3, width, height);
      return buffer;
    };
    add_image("albedo").write(0, guides.albedo.size() * sizeof(Vec3), guides.albedo.data());
    add_image("normal").write(0, guides.normal.size() * sizeof(Vec3), guides.normal.data());
    input_ = add_image("color");
    output_ = add_image("output");
    filter_.set("hdr", true);
    filter_.commit();
    throw_if_failed();
  }

  void denoise(std::span<Rgb> pixels) {
    input_.write(0, pixels.size_bytes(), pixels.data());
    filter_.execute();
    output_.read(0, pixels.size_bytes(), pixels.data());
    throw_if_failed();
  }

 private:
  void throw_if_failed() {
    if (const char* message = nullptr; device_.getError(message) != oidn::Error::None)
      throw DeviceError(
          fmt::format("Open Image Denoise failed: {}", message != nullptr ? message : "it gave no reason"));
  }

  oidn::DeviceRef device_;
  oidn::FilterRef filter_;
  oidn::BufferRef input_, output_;
};

}  // namespace

void require_oidn() {}

Image denoised_by_oidn(Image image, const kernel::DenoiserGuides& guides, std::optional<uint32_t> gpu) {
  OidnFilter filter(image.width(), image.height(), guides, gpu);
  const std::span colors = image.pixels();
  if (image.alpha().empty()) {
    filter.denoise(colors);
    return image;
  }

  // OIDN knows nothing of alpha, so that is filtered as a grey image, and the colour is divided by it.
  const std::vector film_alpha(image.alpha().begin(), image.alpha().end());
  std::vector<Rgb> filtered_alpha(film_alpha.begin(), film_alpha.end());
  filter.denoise(filtered_alpha);
  filter.denoise(colors);
  const std::span<float> alpha = image.add_alpha();
  for (size_t pixel = 0; pixel < colors.size(); ++pixel) {
    const float filtered = mean(filtered_alpha[pixel]);
    alpha[pixel] = guides.blending[static_cast<uint32_t>(pixel)] > 0 ? clamp(filtered, 0.0f, 1.0f) : film_alpha[pixel];
    colors[pixel] *= filtered > 0 ? min(alpha[pixel] / filtered, 2.0f) : 0;
  }
  return image;
}

#else

void require_oidn() { throw InputError("this build has no Open Image Denoise; install version 2 and build again"); }

Image denoised_by_oidn(Image image, const kernel::DenoiserGuides& /*guides*/, std::optional<uint32_t> /*gpu*/) {
  require_oidn();
  return image;
}

#endif

}  // namespace twinray
