#include "scene/io/formats/json/asset_folder.h"

#include <bit>

#include "scene/io/formats.h"
#include "scene/io/round_trip.h"

namespace twinray::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::ThrowsMessage;

/// Returns a mesh whose triangles run against the order of its vertices, and whose V would not survive being flipped
/// twice.
MeshData strip(uint32_t triangles) {
  MeshData mesh;
  for (uint32_t index = 0; index < triangles + 2; ++index) {
    const auto x = static_cast<float>(index);
    mesh.positions.emplace_back(x / 3, index % 2, -0.0f);
    mesh.normals.emplace_back(0, x, 7);
    mesh.uvs.emplace_back(x, x * 1e-9f);
  }
  for (uint32_t index = triangles; index-- > 0;) mesh.indices.emplace_back(index + 2, index, index + 1);
  return mesh;
}

Scene scene_of(std::initializer_list<MeshData> meshes) {
  Scene scene;
  for (const MeshData& mesh : meshes) scene.add_node({.shape = std::make_shared<const Mesh>(mesh)});
  return scene;
}

class SavingMeshes : public SavingTest {
 protected:
  std::vector<fs::path> asset_files() const { return {fs::directory_iterator(at("saved.assets")), {}}; }
};

TEST_F(SavingMeshes, KeepsEveryCombinationOfAttributes) {
  for (const uint32_t triangles : {30U, 500U}) {
    const MeshData all = strip(triangles);
    round_trip(scene_of({all,
                         {all.positions, all.indices},
                         {all.positions, all.indices, all.normals},
                         {all.positions, all.indices, {}, all.uvs}}));
    EXPECT_EQ(exists(at("saved.assets")), triangles == 500);
  }
  EXPECT_EQ(asset_files().size(), 4);
  EXPECT_EQ(load_scene(at("saved.json")).files.size(), 5);
}

TEST_F(SavingMeshes, RepairsNothing) {
  for (const uint32_t triangles : {4U, 500U}) {
    MeshData mesh = strip(triangles);
    mesh.indices.front() = {1, 1, 2};                      // The last vertex is now unused.
    mesh.positions[0].x = std::bit_cast<float>(0x0A0D0A);  // The first bytes of the body look like line ends.
    mesh.positions[0].y = std::numeric_limits<float>::quiet_NaN();
    mesh.normals[2] = Vec3(0);
    mesh.normals[3].x = mesh.uvs[3].y = -infinity;
    const Scene loaded = round_trip(scene_of({mesh, {}, {.positions = {Vec3(1)}}}));
    EXPECT_EQ(mesh_of(loaded).unusable_count(), 2);
    EXPECT_THAT(saved_text(loaded), Not(testing::ContainsRegex("nan|NaN|inf|Inf")));
  }
}

TEST_F(SavingMeshes, SharesWhatWasSharedAndNothingElse) {
  for (const uint32_t triangles : {1U, 500U}) {
    Scene scene = scene_of({strip(triangles), strip(triangles)});
    Node duplicate = scene.nodes().back();
    duplicate.visible = false;
    scene.add_node(duplicate);
    const Scene loaded = round_trip(scene);
    EXPECT_NE(&mesh_of(loaded, 0), &mesh_of(loaded, 1));
    EXPECT_EQ(&mesh_of(loaded, 1), &mesh_of(loaded, 2));
  }
  EXPECT_EQ(asset_files().size(), 1);
}

TEST_F(SavingMeshes, RewritesNothingAndLeavesAnEarlierSceneWhole) {
  const std::string earlier = saved_text(scene_of({strip(500)}));
  const fs::path file = asset_files().at(0);
  const auto long_ago = last_write_time(file) - std::chrono::hours(24);
  last_write_time(file, long_ago);

  round_trip(scene_of({strip(500), strip(600)}));
  round_trip(scene_of({strip(700)}));
  EXPECT_EQ(last_write_time(file), long_ago);
  EXPECT_EQ(asset_files().size(), 3);
  EXPECT_EQ(mesh_of(load("earlier.json", earlier).scene).triangle_count(), 500);
}

TEST_F(SavingMeshes, AFailureLeavesTheOldFile) {
  folder.write("saved.json", "{}");
  folder.write("saved.assets", "notes");
  EXPECT_THAT([&] { saved_text(scene_of({strip(500)})); },
              ThrowsMessage<OutputError>(HasSubstr("saved.assets: the folder cannot be made: a file has its name")));
  EXPECT_EQ(read_file(at("saved.json")), "{}");
  EXPECT_EQ(read_file(at("saved.assets")), "notes");
}

TEST_F(SavingMeshes, TakesAnyFileNameAndSurvivesAMove) {
  create_directory(at("here"));
  for (const std::string name : {"my scène.v2.JSON", "a\\b.json", "caf\xe9.json", "\"quoted\".json"}) {
    round_trip(scene_of({strip(500)}), "here/" + name);
    rename(at("here"), at("there"));
    EXPECT_EQ(mesh_of(load_scene(at("there/" + name)).scene).triangle_count(), 500);
    rename(at("there"), at("here"));
  }
}

TEST(AssetFolder, NeverReplacesAFileOfTheSameName) {
  const TemporaryFolder folder;
  const io::AssetFolder files(folder.path() / "room.json", Assets::packed, io::all_formats());
  const std::string first = files.store("pixels", ".png");
  EXPECT_THAT(first, MatchesRegex(R"(room\.assets/[0-9a-f]{16}\.png)"));

  folder.write(first, "edited");
  const std::string second = files.store("pixels", ".png");
  EXPECT_EQ(files.store("pixels", ".png"), second);
  EXPECT_EQ(read_file(folder.path() / first), "edited");
  EXPECT_EQ(read_file(folder.path() / second), "pixels");

  remove(folder.path() / second);
  create_symlink("elsewhere.png", folder.path() / second);
  EXPECT_EQ(read_file(folder.path() / files.store("pixels", ".png")), "pixels");
  EXPECT_FALSE(exists(folder.path() / second));
}

}  // namespace
}  // namespace twinray::test
