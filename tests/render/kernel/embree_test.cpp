#include "render/kernel/embree.h"

#include <gmock/gmock.h>

namespace twinray::kernel {
namespace {

TEST(Traversal, AgreesWithEmbreeOnMeshesAndInstances) {
  test::Random random;
  Scene scene;
  scene.add_node({.shape = test::share(test::triangle_soup(20000, 0.06f))});
  const SharedMesh repeated = test::share(test::triangle_soup(50, 0.5f));
  for (int count = 0; count < 300; ++count) {
    const Pose pose{random.in_cube(), random.in_cube() * 180.0f, (random.in_cube() + 2.0f) * -0.05f};
    scene.add_node({.transform = pose, .shape = repeated});
  }
  const test::RayCaster ours(scene);
  const test::Embree theirs(scene);

  constexpr int rays = 100000;
  int hits = 0;
  int mismatches = 0;
  for (int count = 0; count < rays; ++count) {
    const Ray ray{random.in_cube(), random.direction()};
    const test::HitId found = ours.hit_id(ray);
    const test::HitId expected = theirs.hit_id(ray);
    hits += found.t < infinity ? 1 : 0;
    mismatches += found.rank == expected.rank && (found.t == expected.t || abs(found.t - expected.t) < 1e-4f) ? 0 : 1;
  }
  EXPECT_GT(hits, rays / 2);
  EXPECT_LE(mismatches, rays / 10000) << "more than rounding at the edges of triangles explains";
}

}  // namespace
}  // namespace twinray::kernel
