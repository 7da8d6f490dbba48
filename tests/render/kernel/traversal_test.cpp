#include <gmock/gmock.h>

#include "render/cpu/stream/ray_batch.h"
#include "render/kernel/casting.h"

namespace twinray::kernel {
namespace {

using test::HitId;
using test::Random;
using test::RayCaster;

/// Finds the closest hit without a BVH. The scene must have only world-space triangles.
HitId hit_id_by_brute_force(const SceneView& scene, const Ray& ray) {
  const PreparedRay prepared(ray.origin, ray.direction);
  HitId best;
  for (uint32_t index = 0; index < scene.triangles.size(); ++index) {
    const float t = scene.triangles[index].intersect(prepared).t;
    if (t > 0) best = std::min(best, HitId{t, rank_of(scene, {t, none, index})});
  }
  return best;
}

/// A corner, or a point on an edge: where neighbours tie, and where a BVH's boxes are tightest.
Vec3 point_on_edge(const MeshData& mesh, Random& random) {
  const UVec3 corners = mesh.indices[random.bits() % mesh.indices.size()];
  const Vec3 from = mesh.positions[corners[static_cast<int>(random.bits() % 3)]];
  const Vec3 to = mesh.positions[corners[static_cast<int>(random.bits() % 3)]];
  return from + (to - from) * random.unit();
}

/// A random ray through a point. One ray in four runs along an axis.
Ray ray_at(Vec3 point, Random& random) {
  Vec3 direction = random.direction();
  if (random.bits() % 4 == 0) {
    direction = Vec3(0);
    direction[static_cast<int>(random.bits() % 3)] = -1;
  }
  return {point - direction * (3 * random.unit()), direction};
}

/// Unit squares in three crossing planes, all of them twice.
MeshData doubled_lattice() {
  MeshData mesh;
  for (int cell = 0; cell < 2 * 3 * 64; ++cell) {
    const auto corner = [&](int right, int up) {
      return with_axis_last(Vec3(cell % 8 - 4 + right, cell / 8 % 8 - 4 + up, 0), cell / 64 % 3);
    };
    test::add_triangle(mesh, {corner(0, 0), corner(1, 0), corner(1, 1)});
    test::add_triangle(mesh, {corner(0, 0), corner(1, 1), corner(0, 1)});
  }
  return mesh;
}

/// Each triangle dwarfs all before it, so that the best split takes off one at a time.
MeshData growing_triangles() {
  MeshData mesh;
  for (int exponent = -28; exponent < 29; ++exponent) {
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const auto corner = [&](Vec3 point) { return with_axis_last(point, axis) * std::ldexp(1.0f, exponent); };
      test::add_triangle(mesh, {corner({1, 0, 0}), corner({1, 1, 0}), corner({1, 0, 1})});
    }
  }
  return mesh;
}

/// Casts the rays as a stream with each instruction set, for closest hits and any hits at once, and expects what they
/// find one at a time.
void expect_same_hits_in_streams(const RayCaster& caster, const std::vector<Ray>& rays) {
  for (const stream::StreamTraversal& traversal : stream::stream_traversals()) {
    RayBatch batch(&traversal);
    batch.reset(3 * rays.size());
    for (const Ray& ray : rays) {
      const float distance = caster.hit(ray).t;
      batch.add(ray, Query::closest_hit);
      batch.add({ray.origin, ray.direction, distance}, Query::any_hit);
      batch.add({ray.origin, ray.direction, std::nextafter(distance, infinity)}, Query::any_hit);
    }
    batch.cast(caster.view(), HitFilterKind::accept_all);
    for (uint32_t index = 0; index < rays.size(); ++index) {
      const Hit expected = caster.hit(rays[index]);
      const Hit& found = batch.hit(3 * index);
      ASSERT_EQ(std::tuple(found.t, found.instance, found.triangle, bool(batch.hit(3 * index + 1)),
                           bool(batch.hit(3 * index + 2))),
                std::tuple(expected.t, expected.instance, expected.triangle, false, bool(expected)))
          << "ray " << index << " with " << traversal.instruction_set;
    }
  }
}

TEST(Traversal, FindsJustWhatBruteForceFinds) {
  for (const MeshData& mesh : {test::triangle_soup(700, 0.3f), test::globe(12, 30), doubled_lattice(),
                               growing_triangles(), test::triangle_soup(1, 1)}) {
    const RayCaster caster(mesh);
    Random random;
    int hits = 0;
    std::vector<Ray> rays;
    for (int count = 0; count < 10000; ++count) {
      const Ray ray = rays.emplace_back(ray_at(point_on_edge(mesh, random), random));
      const HitId expected = hit_id_by_brute_force(caster.view(), ray);
      ASSERT_EQ(caster.hit_id(ray), expected) << "ray " << count << " at " << mesh.indices.size() << " triangles";
      ASSERT_EQ(caster.blocks(ray), expected.t < infinity);
      ASSERT_FALSE(caster.blocks({ray.origin, ray.direction, expected.t}));
      hits += expected.t < infinity ? 1 : 0;
    }
    EXPECT_GT(hits, 1000);
    expect_same_hits_in_streams(caster, rays);
  }
}

TEST(Traversal, NoRayLeaksOutOfAClosedMesh) {
  // Long thin triangles, under a transform that leaves nothing exact.
  const MeshData mesh = test::globe(3, 400);
  const Pose pose{.translate = {3, -7, 11}, .rotate = {20, 50, 70}, .scale = {1, 30, 2}};
  const Affine to_world = to_affine(pose);
  for (const bool is_instanced : {false, true}) {
    Scene scene;
    const SharedMesh shared = test::share(mesh);
    scene.add_node({.transform = pose, .shape = shared});
    if (is_instanced) scene.add_node({.visible = false, .shape = shared});
    const RayCaster caster(scene);
    Random random;
    for (int count = 0; count < 100000; ++count) {
      const Vec3 origin = to_world.point(random.in_cube() * 0.4f);
      ASSERT_TRUE(caster.hit({origin, to_world.point(point_on_edge(mesh, random)) - origin})) << "ray " << count;
    }
  }
}

TEST(Traversal, FirstOfAMillionCoincidentTrianglesWins) {
  const RayCaster caster(
      MeshData{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = std::vector(1'000'000, UVec3(0, 1, 2))});
  EXPECT_EQ(caster.view().triangles.size(), 1'000'000);
  EXPECT_EQ(caster.hit_id({{0.25f, 0.25f, 2}, {0, 0, -1}}), (HitId{2, test::opaque_rank(0, 0)}));
  EXPECT_FALSE(caster.hit({{0.75f, 0.75f, 2}, {0, 0, -1}}));
  expect_same_hits_in_streams(caster, std::vector(16, Ray{{0.25f, 0.25f, 2}, {0, 0, -1}}));
}

TEST(Traversal, EmptySceneIsMissed) {
  const RayCaster caster(Scene{});
  EXPECT_FALSE(caster.hit({Vec3(0), {0, 0, 1}}));
  expect_same_hits_in_streams(caster, std::vector(100, Ray{Vec3(0), {0, 0, 1}}));
}

TEST(Traversal, HitsDoNotDependOnWhichBlasHoldsAMesh) {
  const MeshData lattice = doubled_lattice();
  Scene scene;
  const NodeId first = scene.add_node({.shape = test::share(lattice)});
  scene.add_node({.shape = test::share(lattice)});
  scene.add_node({.shape = test::share(test::triangle_soup(2000, 0.1f))});
  const RayCaster fresh(scene);

  // Hiding the first mesh and showing it again takes it out of the world BLAS.
  RayCaster edited(scene);
  for (const bool visible : {false, true}) {
    Node node = scene.node(first);
    node.visible = visible;
    scene.set_node(first, node);
    edited.update(scene);
  }
  ASSERT_EQ(fresh.view().instances.size(), 0);
  ASSERT_EQ(edited.view().instances.size(), 1);

  Random random;
  for (int count = 0; count < 50000; ++count) {
    const Ray ray = ray_at(point_on_edge(lattice, random), random);
    ASSERT_EQ(edited.hit_id(ray), fresh.hit_id(ray)) << "ray " << count;
  }
}

TEST(Traversal, SimdAndSteppedTraversalsAgreeAmongInstancesThatTouch) {
  const MeshData lattice = doubled_lattice();
  const SharedMesh shared = test::share(lattice);
  Random random;
  Scene scene;
  std::vector<Affine> transforms;
  for (int count = 0; count < 40; ++count) {
    const Vec3 turn = count % 2 == 0 ? Vec3(0, 90 * count, 0) : Vec3(0, 180 * random.unit(), 0);
    const Pose pose{
        .translate = {count % 5, 0, count % 3}, .rotate = turn, .scale = {0.3f, count % 4 == 1 ? 1e-3f : 1, 0.7f}};
    scene.add_node({.transform = pose, .shape = shared});
    scene.add_node({.transform = pose, .shape = twinray::Sphere{.radius = 1}});
    transforms.push_back(to_affine(pose));
  }
  scene.add_node({.shape = test::share(lattice)});
  const RayCaster caster(scene);

  std::vector<Ray> rays;
  for (int count = 0; count < 50000; ++count) {
    Ray ray = ray_at(transforms[random.bits() % transforms.size()].point(point_on_edge(lattice, random)), random);
    if (count % 2 == 0) ray.origin -= ray.direction * std::ldexp(1.0f, count % 23);
    rays.push_back(ray);
    const Hit expected = cast_in_steps<Query::closest_hit>(caster.view(), ray);
    const Hit found = caster.hit(ray);
    ASSERT_EQ(std::tie(found.t, found.instance, found.triangle),
              std::tie(expected.t, expected.instance, expected.triangle))
        << "ray " << count;
    ASSERT_FALSE(caster.blocks({ray.origin, ray.direction, expected.t})) << "ray " << count;
    ray.limit = std::nextafter(expected.t, infinity);
    ASSERT_EQ(caster.blocks(ray), static_cast<bool>(expected)) << "ray " << count;
    ASSERT_EQ(static_cast<bool>(cast_in_steps<Query::any_hit>(caster.view(), ray)), static_cast<bool>(expected))
        << "ray " << count;
  }
  expect_same_hits_in_streams(caster, rays);
}

TEST(Traversal, AFlatInstanceWinsItsTieWhereRoundingPutsItBehindItsBox) {
  MeshData tile;
  test::add_triangle(tile, {{0, 0.1f, 0}, {0, 0.1f, 1}, {1, 0.1f, 0}});
  const SharedMesh shared = test::share(tile);
  for (const float height : {1000.0f, -300.5f}) {
    const Pose pose{.translate = {0, height, 0}};
    Scene scene;
    scene.add_node({.transform = pose, .shape = shared});
    scene.add_node({.visible = false, .shape = shared});
    scene.add_node({.transform = pose, .shape = test::share(tile)});
    const RayCaster caster(scene);
    for (const float side : {-1.0f, 1.0f}) {
      const Ray ray{{0.2f, height + side, 0.2f}, {0, -side, 0}};
      EXPECT_EQ(caster.hit_id(ray).rank, test::opaque_rank(0, 0));
      EXPECT_NE(cast_in_steps<Query::closest_hit>(caster.view(), ray).instance, none);
    }
  }
}

TEST(Traversal, SpheresAreHitFromInsideAndFromFarAway) {
  Scene scene;
  scene.add_node({.transform = Pose{.scale = {1, 2, 3}}, .shape = twinray::Sphere{.radius = 0.5f}});
  const RayCaster caster(scene);
  EXPECT_FLOAT_EQ(caster.hit_id({Vec3(0), {0, 1, 0}}).t, 1);
  EXPECT_FLOAT_EQ(caster.hit_id({{0, 0, 5}, {0, 0, -1}}).t, 3.5f);
  EXPECT_FALSE(caster.hit({{0, 0, 5}, {0, 0, 1}}));
  EXPECT_TRUE(caster.hit({{0.35f, 0.7f, 1e5f}, {0, 0, -1}}));
  EXPECT_FALSE(caster.hit({{0.36f, 0.72f, 1e5f}, {0, 0, -1}}));
}

}  // namespace
}  // namespace twinray::kernel
