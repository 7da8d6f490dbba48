#include "cuda/gl/texture_kernel.h"
#include "cuda/runtime/launch.cuh"

namespace twinray::cuda {
namespace {

__global__ void write_texels(Span<const Rgb> pixels, uint32_t width, cudaSurfaceObject_t surface) {
  const uint32_t index = thread_index();
  if (index >= pixels.size()) return;
  const Rgb pixel = pixels[index];
  surf2Dwrite(make_float4(pixel.x, pixel.y, pixel.z, 1), surface, static_cast<int>(index % width * sizeof(float4)),
              static_cast<int>(index / width));
}

}  // namespace

void launch_texture_write(Span<const Rgb> pixels, uint32_t width, cudaSurfaceObject_t surface, cudaStream_t stream) {
  launch(write_texels, {pixels.size()}, stream, "writing the picture's texture", pixels, width, surface);
}

}  // namespace twinray::cuda
