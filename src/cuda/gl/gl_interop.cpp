#include "cuda/gl/gl_interop.h"

#include <glad/gl.h>  // Before CUDA's header, which would bring in the system's.

#include <cuda_gl_interop.h>

#include "cuda/gl/texture_kernel.h"
#include "cuda/runtime/memory.h"

namespace twinray::cuda {
namespace {

using Registration = std::unique_ptr<cudaGraphicsResource, Release<cudaGraphicsUnregisterResource>>;

/// Makes a stream of the highest priority, whose kernels get the first multiprocessors that tracing frees.
Stream make_high_priority_stream() {
  int least = 0;
  int greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "creating a stream");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest), "creating a stream");
  return Stream(stream);
}

/// Maps a texture for CUDA for its own lifetime. OpenGL must not use the texture meanwhile.
class Mapping {
 public:
  Mapping(const Registration& texture, const Stream& stream) : texture_(texture.get()), stream_(stream.get()) {
    check(cudaGraphicsMapResources(1, &texture_, stream_), "mapping the picture's texture");
  }

  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { static_cast<void>(cudaGraphicsUnmapResources(1, &texture_, stream_)); }

  cudaArray_t array() const {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, texture_, 0, 0), "mapping the picture's texture");
    return array;
  }

 private:
  cudaGraphicsResource_t texture_;
  cudaStream_t stream_;
};

class Surface {
 public:
  explicit Surface(cudaArray_t array) {
    cudaResourceDesc description{.resType = cudaResourceTypeArray};
    description.res.array.array = array;
    check(cudaCreateSurfaceObject(&surface_, &description), "making a surface of the picture's texture");
  }

  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface() { static_cast<void>(cudaDestroySurfaceObject(surface_)); }

  cudaSurfaceObject_t get() const { return surface_; }

 private:
  cudaSurfaceObject_t surface_ = 0;
};

class RegisteredTexture final : public SharedTexture {
 public:
  explicit RegisteredTexture(uint32_t name) {
    cudaGraphicsResource_t resource = nullptr;
    check(cudaGraphicsGLRegisterImage(&resource, name, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore),
          "sharing a texture with OpenGL");
    registration_.reset(resource);
  }

  void write(const DeviceImage& image) override {
    const Mapping mapping(registration_, stream_);
    const Surface surface(mapping.array());
    const std::span<const Rgb> pixels = image.pixels();
    launch_texture_write({pixels.data(), static_cast<uint32_t>(pixels.size())}, image.width(), surface.get(),
                         stream_.get());
    wait_for(stream_, "writing the picture's texture");
  }

 private:
  Stream stream_ = make_high_priority_stream();
  Registration registration_;
};

}  // namespace

void DeviceImage::Free::operator()(Rgb* pixels) const { static_cast<void>(cudaFree(pixels)); }

void DeviceImage::resize(uint32_t width, uint32_t height) {
  if (const size_t size = size_t{width} * height; size > capacity_) {
    *this = {};
    void* memory = nullptr;
    check(cudaMalloc(&memory, size * sizeof(Rgb)), "allocating a frame for the window");
    pixels_.reset(static_cast<Rgb*>(memory));
    capacity_ = size;
  }
  width_ = width;
  height_ = height;
}

std::unique_ptr<SharedTexture> share_texture(uint32_t name) { return std::make_unique<RegisteredTexture>(name); }

}  // namespace twinray::cuda
