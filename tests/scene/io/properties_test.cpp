// These tests check what must hold for any input, on many inputs that are made from fixed seeds.

#include "scene/io/gltf_file.h"
#include "scene/io/parser_harness.h"
#include "support/scenes.h"

namespace twinray::test {
namespace {

/// Returns the text with one piece dropped, repeated, or replaced by something that parsers tend to trip over.
std::string damaged(std::string text, Random& random) {
  static const std::vector<std::string> traps{
      "",  "-1", "0",  "4294967296",         "1e39", "1e-46", "nan",  "2147483647", "\"", "[", "{}", "\n",
      "#", "$",  "\\", std::string(1, '\0'), "3",    "-0.",   "\xff", "null"};
  if (text.empty()) return text;
  size_t start = random.bits() % text.size();
  size_t length = random.bits() % 24;
  if (random.bits() % 2 == 0) {  // A whole number.
    start = min(text.find_first_of("0123456789", start), text.size());
    length = text.find_first_not_of("0123456789.", start) - start;
  }
  const size_t choice = random.bits() % (traps.size() + 4);
  return text.replace(
      start, length,
      choice < traps.size() ? traps[choice] : text.substr(random.bits() % text.size(), random.bits() % 80));
}

using DamagedFiles = testing::TestWithParam<std::string>;

TEST_P(DamagedFiles, LoadOrGiveOneLineThatNamesAFile) {
  const ParserHarness input(GetParam());
  ASSERT_EQ(input.load(input.sample()), std::nullopt);
  size_t refused = 0;
  for (uint32_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    std::string text = input.sample();
    for (uint32_t times = 1 + seed % 3; times > 0; --times) text = damaged(text, random);
    const std::optional<std::string> error = input.load(text);
    if (!error) continue;
    ++refused;
    EXPECT_TRUE(error->starts_with('/') && error->find('\n') == std::string::npos) << "seed " << seed << ": " << *error;
  }
  EXPECT_GT(refused, 20);
}

INSTANTIATE_TEST_SUITE_P(, DamagedFiles,
                         testing::Values("json", "gltf", "obj", "mtl", "ply", "xml", "serialized", "pbrt", "vol",
                                         "curves", "stl", "off"),
                         [](const auto& test) { return test.param; });

/// Returns one mesh in each format, keyed by file name.
std::map<std::string, std::string> in_each_format(const std::vector<Vec3>& positions,
                                                  const std::vector<uint32_t>& indices) {
  std::string obj;
  std::string vertices;
  std::string faces;
  std::string packed_faces;
  for (const Vec3 position : positions) {
    vertices += fmt::format("{} {} {}\n", position.x, position.y, position.z);
    obj += fmt::format("v {:.9e} {} {:+.9g}\n", double{position.x}, position.y, position.z);
  }
  for (size_t first = 0; first < indices.size(); first += 3) {
    const std::vector corners{indices[first], indices[first + 1], indices[first + 2]};
    obj += fmt::format("f {} {} {}\n", corners[0] + 1, int64_t{corners[1]} - std::ssize(positions), corners[2] + 1);
    faces += fmt::format("3 {}\n", fmt::join(corners, " "));
    packed_faces += '\3' + bytes_of(corners);
  }
  const auto ply = [&](std::string_view format) {
    return fmt::format(
        "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\nelement face {}\n"
        "property list uchar uint vertex_indices\nend_header\n",
        format, positions.size(), indices.size() / 3);
  };
  GltfFile glb;
  glb.add(positions, "VEC3");
  glb.add(indices, "SCALAR", 5125);
  glb.set_primitive(R"("attributes": {"POSITION": 2}, "indices": 3)");
  return {
      {"a.obj", obj},
      {"a.ply", ply("ascii") + vertices + faces},
      {"b.ply", ply("binary_little_endian") + bytes_of(positions) + packed_faces},
      {"a.glb", glb.bytes()},
      {"a.pbrt", fmt::format(R"(Shape "trianglemesh" "point3 P" [{}] "integer indices" [{}])", vertices,
                             fmt::join(indices, " "))},
      {"b.xml", R"(<scene version="3.0.0"><shape type="obj"><string name="filename" value="a.obj"/></shape></scene>)"}};
}

using AnyMesh = LoadingTest;

TEST_F(AnyMesh, HasTheSameBitsInEveryFormat) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    std::vector<Vec3> positions(1 + random.bits() % 300);
    for (Vec3& position : positions)
      position = random.in_cube() * std::ldexp(1.0f, static_cast<int>(random.bits() % 60) - 40);
    std::vector<uint32_t> indices(3 * (1 + random.bits() % 100));
    for (uint32_t& index : indices) index = random.bits() % static_cast<uint32_t>(positions.size());
    std::vector<Vec3> corners(indices.size());
    std::ranges::transform(indices, corners.begin(), [&](uint32_t index) { return positions[index]; });

    for (const auto& [name, text] : in_each_format(positions, indices)) {
      EXPECT_EQ(at_corners(mesh_of(load(name, text).scene), &MeshData::positions), corners)
          << name << ", seed " << seed;
    }
  }
}

}  // namespace
}  // namespace twinray::test
