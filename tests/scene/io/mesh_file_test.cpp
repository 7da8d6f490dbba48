#include <algorithm>
#include <bit>
#include <random>

#include "scene/io/loading.h"
#include "scene/io/meshops/triangulate.h"

namespace twinray::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

using Obj = LoadingTest;
using Ply = LoadingTest;

/// The triangles' signed areas always add up to the polygon's, so one that lay outside would have to face backwards.
void expect_exact_cover(const std::vector<Vec3>& outline) {
  std::vector<UVec3> triangles;
  io::triangulate(outline, triangles);
  ASSERT_EQ(triangles.size(), outline.size() - 2);
  const Vec3 normal = io::polygon_normal(outline);
  for (const UVec3 corners : triangles) {
    EXPECT_GT(dot(Triangle{outline[corners.x], outline[corners.y], outline[corners.z]}.area_normal(), normal), 0);
  }
}

TEST(Triangulation, CoversConcavePolygonsInAnyPlaneFromAnyCorner) {
  const std::vector<Vec2> dart{{0, 0}, {2, 1}, {0, 2}, {1, 1}};
  const std::vector<Vec2> comb{{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                               {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
  const std::vector<Vec2> split_sides{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}};
  const std::vector<Vec2> keyhole{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
  for (const auto& points : {dart, comb, split_sides, keyhole}) {
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<Vec3> outline(points.size(), Vec3(7));
      for (size_t i = 0; i < points.size(); ++i) {
        outline[i][axis] = points[i].x;
        outline[i][(axis + 1) % 3] = points[i].y;
      }
      for (size_t start = 0; start < 2 * outline.size(); ++start) {
        expect_exact_cover(outline);
        std::ranges::rotate(outline, outline.begin() + 1);
        if (start + 1 == outline.size()) std::ranges::reverse(outline);
      }
    }
  }
}

TEST(Triangulation, CoversRandomStarsAndTerminatesOnSelfIntersections) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int size = 4; size < 200; ++size) {
    std::vector<Vec3> outline;
    for (int i = 0; i < size; ++i) {
      const auto [sine, cosine] = portable::sin_cos_degrees(360.0 * i / size);
      outline.emplace_back(DVec3(cosine, sine, 0) * static_cast<double>(1 + random() % 1000));
    }
    expect_exact_cover(outline);

    std::ranges::shuffle(outline, random);
    std::vector<UVec3> triangles;
    io::triangulate(outline, triangles);
    EXPECT_EQ(triangles.size(), size - 2);
  }
}

TEST_F(Obj, ABareMeshIsFramedAndLit) {
  const LoadedScene loaded = load("leaf.obj", one_triangle_obj);
  EXPECT_TRUE(loaded.scene.camera.is_automatic());
  EXPECT_EQ(summarize(loaded.scene).lights, 1);
  EXPECT_THAT(mesh_of(loaded.scene).data().normals, IsEmpty());
  EXPECT_THAT(mesh_of(loaded.scene).data().uvs, IsEmpty());
  EXPECT_THAT(loaded.warnings, IsEmpty());
  EXPECT_THAT(loaded.files, ElementsAre(folder.path() / "leaf.obj"));
}

TEST_F(Obj, CornersIndexEachAttributeSeparately) {
  const Scene scene = load("a.obj", R"(# A comment.
o square
f 1/1/1 2/2/1 3/2/1  # Before its vertices.
v 0 0 0 1
v +1 0 0
v 1 1. 0
v 0 .1e1 0
vt 0 0.25
vt 1
vn 0 0 1
vn 0 1 0
f -4/-1/-1 \
  -2/2/1 -1/1/1
)")
                          .scene;
  const Mesh& mesh = mesh_of(scene);
  const Vec3 y(0, 1, 0);
  const Vec3 z(0, 0, 1);
  EXPECT_THAT(at_corners(mesh, &MeshData::positions),
              ElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(1, 1, 0), Vec3(0), Vec3(1, 1, 0), y));
  EXPECT_THAT(at_corners(mesh, &MeshData::uvs),
              ElementsAre(Vec2(0, 0.75f), Vec2(1), Vec2(1), Vec2(1), Vec2(1), Vec2(0, 0.75f)));
  EXPECT_THAT(at_corners(mesh, &MeshData::normals), ElementsAre(z, z, z, y, z, z));
  EXPECT_EQ(mesh.data().positions.size(), 5);
}

TEST_F(Obj, AMissingOrZeroNormalBecomesTheFaces) {
  const Scene scene = load("a.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nvn 1 0 0\nvn 0 0 0\nf 1//1 2//2 3\n").scene;
  EXPECT_THAT(at_corners(mesh_of(scene), &MeshData::normals), ElementsAre(Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, 1)));
}

TEST_F(Obj, FloatsAreRoundedOnceAndNaNsAreCounted) {
  const Scene scene =
      load("a.obj", "v 1.00000005960464477539062500001 1e-60 0\nv 0 1 0\nv 0 0 1\nv nan 0 -inf\nf 1 2 3\nf 1 2 3 4\n")
          .scene;
  EXPECT_EQ(mesh_of(scene).data().positions.at(0), Vec3(0x1.000002p0f, 0, 0));
  EXPECT_EQ(mesh_of(scene).triangle_count(), 3);
  EXPECT_EQ(mesh_of(scene).unusable_count(), 1);
}

TEST_F(Obj, WarnsOnceOfEachThingThatItIgnores) {
  EXPECT_THAT(load("a.obj", std::string(one_triangle_obj) + "l 1 2\np 1\nsurf 0 1\n").warnings,
              ElementsAre("a.obj:7:1: OBJ statements that do not describe polygons are ignored",
                          "a.obj:5:1: lines and points are ignored in a file that has faces"));
}

TEST_F(Obj, AcceptsAnyLineEndingsAndWhitespace) {
  for (const std::string& text : whitespace_variants(one_triangle_obj)) {
    EXPECT_THAT(at_corners(mesh_of(load("mes modèles/É 1.OBJ", text).scene), &MeshData::positions),
                ElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(0, 1, 0)));
  }
}

TEST_F(Obj, ErrorsHaveALocation) {
  expect_refusals(
      "a.obj", {{"", ": the file is empty"},
                {"vt 0 0\n", ": the file has no faces"},
                {{"v\0 \0", 4}, ":1:2: expected UTF-8 text, but the file is binary or UTF-16"},
                {"v 0 half 0\n", R"(:1:5: expected a number, but found "half")"},
                {"v 0 0\nv 0 0 0\n", ":1:6: expected a number, but found nothing"},
                {"v 0 0 0\nv 0 0", ":2:6: expected a number, but found the end of the file"},
                {"v 0 0 0\nf 1 1 x\n", R"(:2:7: expected a whole number, but found "x")"},
                {"v 0 0 0\nf 1 1 0\n", ":2:7: there is no vertex 0; the file has 1, counted from 1"},
                {"v 0 0 0\nf 1 1 -2\n", ":2:7: there is no vertex -2; the file has 1, counted from 1"},
                {"v 0 0 0\nf 1 4294967297 1\n", ":2:5: there is no vertex 4294967297; the file has 1, counted from 1"},
                {"v 0 0 0\nf 1 1 2//1\n", ":2:7: there is no vertex 2; the file has 1, counted from 1"}});
}

constexpr std::string_view square_ply = R"(ply
format ascii 1.0
comment A square, with its face before its vertices.
element face 1
property uchar flags
property list uchar int vertex_index
element vertex 4
property double z
property float y
property float x
property list uchar float weights
property float nx
property float ny
property float nz
property float s
property float t
end_header
9 4 0 1 2 3
5 0 0 2 7 7 0 0 1 0 0
5 0 1 0 0 0 1 1 0
5 1 1 0 0 0 1 1 1
5 1 0 0 0 0 1 0 1
)";

std::string ply_header(std::string_view format, uint64_t vertices, uint64_t faces) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty short x\nproperty float32 y\nproperty double z\n"
      "element face {}\nproperty list uint8 uint vertex_indices\nend_header\n",
      format, vertices, faces);
}

/// Returns the binary body of one triangle, to follow ply_header().
std::string binary_body(std::endian order) {
  std::string body;
  const auto append = [&](auto... values) {
    const auto append_one = [&](auto value) {
      auto bytes = std::bit_cast<std::array<char, sizeof(value)>>(value);
      if (order != std::endian::native) std::ranges::reverse(bytes);
      body.append(bytes.data(), bytes.size());
    };
    (append_one(values), ...);
  };
  append(int16_t{'\n'}, 0.5f, 0.25, int16_t{-300}, 0.0f, 0.0, int16_t{0}, 1.0f, -2.0);
  append(uint8_t{3}, 0U, 1U, 2U);
  return body;
}

TEST_F(Ply, ReadsAnyOrderOfElementsAndPropertiesWithAnyWhitespace) {
  for (const std::string& text : whitespace_variants(square_ply)) {
    const Scene scene = load("carré 1.PLY", text).scene;
    const MeshData& mesh = mesh_of(scene).data();
    EXPECT_THAT(mesh.positions, ElementsAre(Vec3(0, 0, 5), Vec3(1, 0, 5), Vec3(1, 1, 5), Vec3(0, 1, 5)));
    EXPECT_THAT(mesh.indices, ElementsAre(UVec3(0, 1, 2), UVec3(0, 2, 3)));
    EXPECT_THAT(mesh.uvs, ElementsAre(Vec2(0, 1), Vec2(1, 1), Vec2(1, 0), Vec2(0, 0)));
    EXPECT_THAT(mesh.normals, testing::AllOf(testing::SizeIs(4), Each(Vec3(0, 0, 1))));
  }
}

TEST_F(Ply, ReadsBothByteOrdersAfterAnyLineEnding) {
  for (const auto& [format, order] :
       {std::pair("binary_little_endian", std::endian::little), std::pair("binary_big_endian", std::endian::big)}) {
    const std::string header = ply_header(format, 3, 1);
    const std::vector<std::string> saved = whitespace_variants(header);
    for (const std::string& start : {header, saved[0], saved[1], saved[2]}) {
      EXPECT_THAT(at_corners(mesh_of(load("a.ply", start + binary_body(order)).scene), &MeshData::positions),
                  ElementsAre(Vec3(10, 0.5f, 0.25f), Vec3(-300, 0, 0), Vec3(0, 1, -2)));
    }
  }
}

TEST_F(Ply, ReadsUvsOfFacesAndSkipsOtherElements) {
  const LoadedScene loaded = load("a.ply", R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
property uchar red
element edge 1
property list uchar int ends
element face 1
property list uchar float texcoord
property list uchar int vertex_indices
end_header
0 0 0 9  1 0 0 9  0 1 0 9
2 0 1
6 0 0 0.5 0 0 0.25  3 2 0 1
)");
  EXPECT_THAT(at_corners(mesh_of(loaded.scene), &MeshData::uvs),
              ElementsAre(Vec2(0, 1), Vec2(0.5f, 1), Vec2(0, 0.75f)));
  EXPECT_THAT(loaded.warnings, ElementsAre(R"(a.ply:8:9: PLY element "edge" is ignored)"));
}

TEST_F(Ply, ErrorsHaveALocation) {
  const std::string vertices = ply_header("ascii", 3, 1) + "0 0 0\n1 0 0\n0 1 0\n";
  expect_refusals("a.ply",
                  {{"solid cube", R"(:1:1: this is not a PLY file: it does not start with "ply")"},
                   {"ply\nformat ascii 1.0\nelement vertex -1\n", R"(:3:16: expected a whole number, but found "-1")"},
                   {ply_header("binary_big_endian", 4'000'000'000, 1),
                    R"(:3:9: the file is too short to hold 4000000000 of element "vertex")"},
                   {ply_header("ascii", 0, ~uint64_t{0}),
                    R"(:7:9: the file is too short to hold 18446744073709551615 of element "face")"},
                   {ply_header("ascii", 0, 0), ": the file has no faces"},
                   {vertices + "3 0 1 3\n", ":13:7: there is no vertex 3; the file has 3, counted from 0"},
                   {vertices + "3 0 1 -1\n", ":13:7: expected a vertex index, but found -1"},
                   {vertices + "4000000000 0 1", ":13:15: expected a number, but found the end of the file"},
                   {vertices + "3 0 1 2\n3 0 1 2\n", ":14:1: the file holds more values than its header declares"}});
}

TEST_F(Ply, RefusesAFileThatIsCutShortAnywhere) {
  const std::string whole = ply_header("binary_big_endian", 3, 1) + binary_body(std::endian::big);
  for (size_t length = 0; length < whole.size(); ++length) {
    EXPECT_THAT(error_loading("a.ply", whole.substr(0, length)), StartsWith("a.ply:"));
  }
}

TEST(PublicMeshes, AConcavePolygonIsCoveredExactly) {
  const std::filesystem::path file = data_folder() / "meshes/assimp/concave_polygon.obj";
  if (!exists(file)) GTEST_SKIP() << file << " is absent";
  const Scene ring = load_scene(file).scene;
  for (uint32_t i = 1; i < 64; ++i) {
    EXPECT_GT(dot(mesh_of(ring).triangle(i).area_normal(), mesh_of(ring).triangle(0).area_normal()), 0);
  }
}

TEST_F(Ply, CountsOfCurvePointsNeedNotBeTheFirstProperty) {
  const LoadedScene loaded = load("a.ply",
                                  "ply\nformat ascii 1.0\n"
                                  "element vertex 5\nproperty float x\nproperty float y\nproperty float z\n"
                                  "element linear_curve 2\nproperty uint id\nproperty uint points\nend_header\n"
                                  "0 0 0\n1 0 0\n1 1 0\n0 0 1\n1 0 1\n"
                                  "7 3\n8 2\n");
  EXPECT_THAT(mesh_of(loaded.scene).data().strands.counts, ElementsAre(3U, 2U));
}

}  // namespace
}  // namespace twinray::test
