#pragma once

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>

#else
#include <embree3/rtcore.h>
#endif

#include "base/error.h"
#include "render/kernel/casting.h"

namespace twinray::test {

/// Intel's Embree as an independent reference. It is given every placed triangle in world space.
class Embree {
 public:
  explicit Embree(const Scene& scene) {
    for (const PlacedShape& shape : place(scene).shapes) {
      if (shape.mesh == nullptr)
        throw InputError("Embree is given only triangles, and this scene has a sphere or a disk");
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

  HitId hit_id(const kernel::Ray& ray) const {
    const auto& [origin, direction, limit] = ray;
    RTCRayHit query{.ray = {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, limit, ~0U}};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
#endif
    if (query.ray.tfar == limit) return {};
    return {query.ray.tfar, opaque_rank(query.hit.geomID, query.hit.primID)};
  }

 private:
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice("threads=1"), rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
};

}  // namespace twinray::test
