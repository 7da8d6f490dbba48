#include <gmock/gmock.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "render/kernel/casting.h"

namespace twinray::kernel {
namespace {

/// Somebody else's ray tracer, given every placed triangle in world space.
class Embree {
 public:
  explicit Embree(const Scene& scene) {
    for (const PlacedShape& shape : place(scene).shapes) {
      const MeshData& mesh = (*shape.mesh)->data();
      RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
      auto* positions = static_cast<Vec3*>(rtcSetNewGeometryBuffer(
          geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3), mesh.positions.size()));
      auto* indices = static_cast<UVec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                                  sizeof(UVec3), mesh.indices.size()));
      std::ranges::transform(mesh.positions, positions,
                             [&](Vec3 point) { return shape.world_from_shape.point(point); });
      std::ranges::copy(mesh.indices, indices);
      rtcCommitGeometry(geometry);
      rtcAttachGeometry(scene_.get(), geometry);
      rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(scene_.get());
  }

  test::Meeting meet(const Ray& ray) const {
    const auto& [from, along, limit] = ray;
    RTCRayHit query{.ray = {from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, limit, ~0U}};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
#endif
    if (query.ray.tfar == limit) return {};
    return {query.ray.tfar, uint64_t{query.hit.geomID} << 32 | query.hit.primID};
  }

 private:
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice("threads=1"), rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
};

TEST(Traversal, AgreesWithEmbreeOnMeshesAndInstances) {
  test::Random random;
  Scene scene;
  scene.add_node({.shape = test::share(test::triangle_soup(20000, 0.06f))});
  const SharedMesh repeated = test::share(test::triangle_soup(50, 0.5f));
  for (int count = 0; count < 300; ++count) {
    const Pose pose{random.in_cube(), random.in_cube() * 180.0f, (random.in_cube() + 2.0f) * -0.05f};
    scene.add_node({.transform = pose, .shape = repeated});
  }
  const test::Target ours(scene);
  const Embree theirs(scene);

  constexpr int rays = 100000;
  int hits = 0;
  int disputes = 0;
  for (int count = 0; count < rays; ++count) {
    const Ray ray{random.in_cube(), random.direction()};
    const test::Meeting found = ours.meet(ray);
    const test::Meeting expected = theirs.meet(ray);
    hits += found.t < infinity ? 1 : 0;
    disputes += found.rank == expected.rank && (found.t == expected.t || abs(found.t - expected.t) < 1e-4f) ? 0 : 1;
  }
  EXPECT_GT(hits, rays / 2);
  EXPECT_LE(disputes, rays / 10000) << "more than rounding at the edges of triangles explains";
}

}  // namespace
}  // namespace twinray::kernel
