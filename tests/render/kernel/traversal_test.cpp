#include <gmock/gmock.h>

#include "render/kernel/casting.h"

namespace twinray::kernel {
namespace {

using test::Meeting;
using test::Random;
using test::Target;

/// With no tree at all. The scene must have only world-space triangles.
Meeting meet_by_brute_force(const SceneView& scene, const Ray& ray) {
  const PreparedRay prepared(ray.origin, ray.direction);
  Meeting best;
  for (uint32_t index = 0; index < scene.triangles.size(); ++index) {
    const float t = scene.triangles[index].intersect(prepared).t;
    if (t > 0) best = std::min(best, Meeting{t, rank_of(scene, {t, none, index})});
  }
  return best;
}

/// A corner, or a point on an edge: where neighbours tie, and where a tree's boxes are tightest.
Vec3 awkward_point(const MeshData& mesh, Random& random) {
  const UVec3 corners = mesh.indices[random.bits() % mesh.indices.size()];
  const Vec3 from = mesh.positions[corners[static_cast<int>(random.bits() % 3)]];
  const Vec3 to = mesh.positions[corners[static_cast<int>(random.bits() % 3)]];
  return from + (to - from) * random.unit();
}

/// One in four runs along an axis.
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

TEST(Traversal, FindsJustWhatBruteForceFinds) {
  for (const MeshData& mesh : {test::triangle_soup(700, 0.3f), test::globe(12, 30), doubled_lattice(),
                               growing_triangles(), test::triangle_soup(1, 1)}) {
    const Target target(mesh);
    Random random;
    int hits = 0;
    for (int count = 0; count < 10000; ++count) {
      const Ray ray = ray_at(awkward_point(mesh, random), random);
      const Meeting expected = meet_by_brute_force(target.view(), ray);
      ASSERT_EQ(target.meet(ray), expected) << "ray " << count << " at " << mesh.indices.size() << " triangles";
      ASSERT_EQ(target.blocks(ray), expected.t < infinity);
      ASSERT_FALSE(target.blocks({ray.origin, ray.direction, expected.t}));
      hits += expected.t < infinity ? 1 : 0;
    }
    EXPECT_GT(hits, 1000);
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
    const Target target(scene);
    Random random;
    for (int count = 0; count < 100000; ++count) {
      const Vec3 origin = to_world.point(random.in_cube() * 0.4f);
      ASSERT_TRUE(target.hit({origin, to_world.point(awkward_point(mesh, random)) - origin})) << "ray " << count;
    }
  }
}

TEST(Traversal, FirstOfAMillionCoincidentTrianglesWins) {
  const Target target(
      MeshData{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = std::vector(1'000'000, UVec3(0, 1, 2))});
  EXPECT_EQ(target.view().triangles.size(), 1'000'000);
  EXPECT_EQ(target.meet({{0.25f, 0.25f, 2}, {0, 0, -1}}), (Meeting{2, test::opaque_rank(0, 0)}));
  EXPECT_FALSE(target.hit({{0.75f, 0.75f, 2}, {0, 0, -1}}));
}

TEST(Traversal, EmptySceneIsMissed) { EXPECT_FALSE(Target(Scene{}).hit({Vec3(0), {0, 0, 1}})); }

TEST(Traversal, HitsDoNotDependOnWhichTreeHoldsAMesh) {
  const MeshData lattice = doubled_lattice();
  Scene scene;
  const NodeId first = scene.add_node({.shape = test::share(lattice)});
  scene.add_node({.shape = test::share(lattice)});
  scene.add_node({.shape = test::share(test::triangle_soup(2000, 0.1f))});
  const Target fresh(scene);

  // Hiding the first mesh and showing it again takes it out of the shared tree.
  Target edited(scene);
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
    const Ray ray = ray_at(awkward_point(lattice, random), random);
    ASSERT_EQ(edited.meet(ray), fresh.meet(ray)) << "ray " << count;
  }
}

TEST(Traversal, BothWalksAgreeAmongInstancesThatTouch) {
  const MeshData lattice = doubled_lattice();
  const SharedMesh shared = test::share(lattice);
  Random random;
  Scene scene;
  std::vector<Affine> places;
  for (int count = 0; count < 40; ++count) {
    const Vec3 turn = count % 2 == 0 ? Vec3(0, 90 * count, 0) : Vec3(0, 180 * random.unit(), 0);
    const Pose pose{
        .translate = {count % 5, 0, count % 3}, .rotate = turn, .scale = {0.3f, count % 4 == 1 ? 1e-3f : 1, 0.7f}};
    scene.add_node({.transform = pose, .shape = shared});
    scene.add_node({.transform = pose, .shape = twinray::Sphere{.radius = 1}});
    places.push_back(to_affine(pose));
  }
  scene.add_node({.shape = test::share(lattice)});
  const Target target(scene);

  for (int count = 0; count < 50000; ++count) {
    Ray ray = ray_at(places[random.bits() % places.size()].point(awkward_point(lattice, random)), random);
    if (count % 2 == 0) ray.origin -= ray.direction * std::ldexp(1.0f, count % 23);
    const Hit expected = cast_in_steps<Query::closest_hit>(target.view(), ray);
    const Hit found = target.hit(ray);
    ASSERT_EQ(std::tie(found.t, found.instance, found.triangle),
              std::tie(expected.t, expected.instance, expected.triangle))
        << "ray " << count;
    ASSERT_FALSE(target.blocks({ray.origin, ray.direction, expected.t})) << "ray " << count;
    ray.limit = std::nextafter(expected.t, infinity);
    ASSERT_EQ(target.blocks(ray), static_cast<bool>(expected)) << "ray " << count;
    ASSERT_EQ(static_cast<bool>(cast_in_steps<Query::any_hit>(target.view(), ray)), static_cast<bool>(expected))
        << "ray " << count;
  }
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
    const Target target(scene);
    for (const float side : {-1.0f, 1.0f}) {
      const Ray ray{{0.2f, height + side, 0.2f}, {0, -side, 0}};
      EXPECT_EQ(target.meet(ray).rank, test::opaque_rank(0, 0));
      EXPECT_NE(cast_in_steps<Query::closest_hit>(target.view(), ray).instance, none);
    }
  }
}

TEST(Traversal, SpheresAreHitFromInsideAndFromFarAway) {
  Scene scene;
  scene.add_node({.transform = Pose{.scale = {1, 2, 3}}, .shape = twinray::Sphere{.radius = 0.5f}});
  const Target target(scene);
  EXPECT_FLOAT_EQ(target.meet({Vec3(0), {0, 1, 0}}).t, 1);
  EXPECT_FLOAT_EQ(target.meet({{0, 0, 5}, {0, 0, -1}}).t, 3.5f);
  EXPECT_FALSE(target.hit({{0, 0, 5}, {0, 0, 1}}));
  EXPECT_TRUE(target.hit({{0.35f, 0.7f, 1e5f}, {0, 0, -1}}));
  EXPECT_FALSE(target.hit({{0.36f, 0.72f, 1e5f}, {0, 0, -1}}));
}

}  // namespace
}  // namespace twinray::kernel
