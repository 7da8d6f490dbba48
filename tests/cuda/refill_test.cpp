// A queue that is refilled holds paths that are at different bounces.

#include "cuda/rig.h"
#include "render/cpu/cpu_backend.h"
#include "support/devices.h"

namespace twinray::cuda {
namespace {

using SmallQueue = test::GpuTest;

TEST_F(SmallQueue, GivesTheBitsAndThePathsOfTheCpuWithEveryFeature) {
  std::vector<Scene> scenes{test::scene_at("assets/selftest/motion.json"), test::scene_at("assets/cornell-box.json")};
  for (const auto& path : test::feature_scene_paths()) scenes.push_back(test::scene_at(path));

  // Its camera rays need another hit filter than the rest, and end at the far plane.
  Scene& culled = scenes.emplace_back(test::scene_at("assets/cornell-box.json"));
  culled.add_node({.shape = Sphere{0.1f}, .material = culled.add_material({.cull_back = true})});
  culled.camera.far_plane = length(culled.camera.look_at.value() - culled.camera.position.value());

  const WorkTile tile{0, 48 * 27, 0, 16};
  for (const Scene& scene : scenes) {
    SCOPED_TRACE(&scene - scenes.data());
    Flattener flattener;
    flattener.update(test::resized(scene, 48, 27, 16));
    const std::unique_ptr<Backend> cpu = make_cpu_backend();
    cpu->upload(flattener.flat());
    cpu->trace(tile);

    Rig rig;
    DeviceScene on_gpu(rig.memory);
    on_gpu.upload(flattener.flat(), 0, rig.stream);
    for (const Kernels& kernels : {fast_kernels, checked_kernels}) {
      Wavefront wavefront(rig.memory, Wavefront::min_capacity, 1, kernels);
      DeviceFilm film(rig.memory, on_gpu.view().film, rig.stream);
      wavefront.trace(on_gpu.view(), tile, film.view(), rig.stream);
      const Image image = rig.image_of(film, 48, 27);
      EXPECT_TRUE(std::ranges::equal(image.pixels(), cpu->film().image(false).pixels()));
      EXPECT_FALSE(find_divergence(cpu->record(tile), wavefront.record(on_gpu.view(), tile, rig.stream)));
    }
  }
}

}  // namespace
}  // namespace twinray::cuda
