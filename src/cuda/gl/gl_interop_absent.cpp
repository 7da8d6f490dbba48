#include "base/error.h"
#include "cuda/gl/gl_interop.h"
#include "cuda/gpu_backend.h"

namespace twinray::cuda {

void DeviceImage::Free::operator()(Rgb* /*pixels*/) const {}

void DeviceImage::resize(uint32_t /*width*/, uint32_t /*height*/) { throw DeviceError(find_problem().value()); }

std::unique_ptr<SharedTexture> share_texture(uint32_t /*name*/) { throw DeviceError(find_problem().value()); }

}  // namespace twinray::cuda
