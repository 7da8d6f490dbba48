#pragma once

#include <iostream>

#include "base/error.h"
#include "base/image/image.h"
#include "cuda/device_film.h"
#include "cuda/device_scene.h"
#include "cuda/wavefront/wavefront.h"
#include "render/flatten/flattener.h"
#include "support/scenes.h"

namespace twinray::cuda {

/// The parts of the GPU back end, exposed for tests, with the Cornell box uploaded.
struct Rig {
  static constexpr uint32_t side = 64;
  static constexpr uint32_t spp = 4;

  explicit Rig(const Kernels& kernels = fast_kernels) : wavefront(memory, 1 << 15, 1, kernels) {
    flattener.update(test::resized(test::scene_at("assets/cornell-box.json"), side, side, spp));
    scene.upload(flattener.flat(), 0, stream);
    view = scene.view();
  }

  Image render() {
    DeviceFilm film(memory, view.film, stream);
    wavefront.trace(view, {0, side * side, 0, spp}, film.view(), stream);
    return image_of(film, side, side);
  }

  Image image_of(DeviceFilm& film, uint32_t width, uint32_t height) const {
    Image image(width, height);
    film.resolve(kernel::FilmValue::color,
                 {reinterpret_cast<uint32_t*>(image.pixels().data()), 3 * image.pixels().size()}, stream);
    return image;
  }

  /// Overwrites a record in the GPU's copy of the scene, and leaves the host's copy as it is.
  template <typename T>
  void overwrite(Span<const T> array, uint32_t index, const T& record) {
    check(cudaMemcpyAsync(const_cast<T*>(array.data() + index), &record, sizeof record, cudaMemcpyHostToDevice,
                          stream.get()),
          "planting");
    wait_for(stream, "planting");
  }

  Flattener flattener;
  Stream stream = make_stream();
  DeviceMemory memory{0};
  DeviceScene scene{memory};
  kernel::SceneView view;
  Wavefront wavefront;
};

}  // namespace twinray::cuda
