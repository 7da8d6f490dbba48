#include "render/kernel/shapes/parametrisation.h"

#include "render/kernel/casting.h"
#include "scene/checks.h"

namespace twinray::kernel {
namespace {

using test::is_near;
using test::RayCaster;

/// One shape, intersected in world space or, because a hidden node shares it, in its own.
Scene scene_of(const Shape& shape, const Pose& pose, bool is_instanced) {
  Scene scene;
  const NodeId prototype = scene.add_prototype({.shape = shape});
  scene.add_node({.transform = pose, .instance = prototype});
  if (is_instanced) scene.add_node({.visible = false, .instance = prototype});
  return scene;
}

Surface surface_along(const RayCaster& target, const Ray& ray) {
  const Hit hit = target.hit(ray);
  if (!hit) throw std::runtime_error("the ray missed");
  return surface_at(target.view(), ray, hit);
}

class SurfaceInEitherSpace : public testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(, SurfaceInEitherSpace, testing::Bool());

TEST_P(SurfaceInEitherSpace, InterpolatesNormalsAndUvs) {
  const SharedMesh mesh = test::share({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                       .indices = {{0, 1, 2}},
                                       .normals = {{0, 0, 7}, {0.6f, 0, 0.8f}, {0, 0.6f, 0.8f}},
                                       .uvs = {{1, 1}, {3, 1}, {1, 5}}});
  const RayCaster target(scene_of(mesh, {.translate = {0, 0, 1}, .scale = {2, 1, 1}}, GetParam()));
  const Surface surface = surface_along(target, {{1, 0.25f, 5}, {0, 0, -1}});
  EXPECT_THAT(surface.position, is_near({1, 0.25, 1}));
  EXPECT_THAT(surface.normal, is_near({0, 0, 1}));
  EXPECT_THAT(surface.shading_normal, is_near(glm::normalize(DVec3(0.3 / 2, 0.15, 0.85))));
  EXPECT_THAT(Vec3(uv_at(target.view(), surface.point, false), 0), is_near({2, 2, 0}));
}

TEST_P(SurfaceInEitherSpace, MirroringKeepsTheOutsideInFront) {
  for (const Shape& shape :
       {Shape(Box{}), Shape(twinray::Sphere{}), Shape(twinray::Cylinder{}), Shape(test::share(test::globe(8, 16)))}) {
    const RayCaster target(scene_of(shape, {.scale = {-1, 1, 1}}, GetParam()));
    const Surface surface = surface_along(target, {{0.01f, 0.02f, 5}, {0, 0, -1}});
    EXPECT_GT(surface.normal.z, 0.9f);
    EXPECT_GT(surface.shading_normal.z, 0.99f);
  }
}

TEST(Cylinder, IsHitOnItsSideAndItsCapsWithTheirOwnUvs) {
  const RayCaster target(scene_of(twinray::Cylinder{.radius = 2, .height = 6}, {}, false));
  const auto expect_hit = [&](const Ray& ray, DVec3 position, DVec3 normal, DVec3 uv) {
    const Surface surface = surface_along(target, ray);
    EXPECT_THAT(surface.position, is_near(position));
    EXPECT_THAT(surface.normal, is_near(normal));
    EXPECT_THAT(Vec3(uv_at(target.view(), surface.point, false), 0), is_near(uv));
  };
  expect_hit({{0, 1.5f, 9}, {0, 0, -1}}, {0, 1.5, 2}, {0, 0, 1}, {0.5, 0.25, 0});
  expect_hit({{0, 0, 0}, {1, 0, 0}}, {2, 0, 0}, {1, 0, 0}, {0.75, 0.5, 0});
  expect_hit({{1, 9, 1}, {0, -1, 0}}, {1, 3, 1}, {0, 1, 0}, {0.75, 0.75, 0});
  expect_hit({{1, 0, 1}, {0, -1, 0}}, {1, -3, 1}, {0, -1, 0}, {0.75, 0.25, 0});
  EXPECT_FALSE(target.hit({{1.5f, 9, 1.5f}, {0, -1, 0}})) << "within the box, but outside the tube";
  EXPECT_FALSE(target.hit({{0, 3.01f, 9}, {0, 0, -1}}));
}

TEST(Cylinder, ShowsItsUpperCapHoweverFlatAndFarItIs) {
  test::Random random;
  for (const auto& [distance, height] : {std::pair{5.0f, 1e-5f}, {5.0f, 1e-8f}, {1000.0f, 1e-3f}}) {
    const RayCaster target(scene_of(twinray::Cylinder{.height = height}, {}, false));
    const Vec3 from = Vec3(0, 0.6f, 0.8f) * distance;
    for (int count = 0; count < 1000; ++count) {
      const Surface surface = surface_along(target, {from, normalize(random.in_cube() * Vec3(0.7f, 0, 0.7f) - from)});
      ASSERT_THAT(surface.normal, is_near({0, 1, 0})) << "height " << height;
    }
  }
}

TEST_P(SurfaceInEitherSpace, RaysLeaveAConvexShapeAndStayInsideIt) {
  test::Random random;
  for (const Shape& shape : {Shape(Box{}), Shape(twinray::Sphere{}), Shape(twinray::Cylinder{}),
                             Shape(twinray::Cylinder{0.2f, 9}), Shape(test::share(test::globe(5, 9)))}) {
    for (const float size : {1e-3f, 1.0f, 1e3f}) {
      for (const float distance : {0.0f, 1e4f}) {
        const Pose pose{random.direction() * distance * size, random.in_cube() * 180.0f, Vec3(1, 2, 1.5f) * size};
        const RayCaster target(scene_of(shape, pose, GetParam()));
        SCOPED_TRACE(fmt::format("shape {} of size {}, {} sizes away", shape.index(), size, distance));
        for (int count = 0; count < 5000; ++count) {
          const Surface surface = surface_along(target, {pose.translate, random.direction()});
          const Vec3 any = random.direction();
          const Vec3 outwards = dot(any, surface.normal) > 0 ? any : -any;
          ASSERT_FALSE(target.blocks({surface.offset_origin(surface.normal), outwards})) << "ray " << count;
          const Ray inwards{surface.offset_origin(-surface.normal), -outwards};
          ASSERT_GT(dot(surface_along(target, inwards).normal, inwards.direction), -1e-3f) << "ray " << count;
        }
      }
    }
  }
}

}  // namespace
}  // namespace twinray::kernel
