#include <fmt/format.h>

#include "app/cli/program.h"
#include "base/read_file.h"
#include "support/public_scenes.h"

namespace twinray::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// A bumpy sheet, too large to be written inline.
std::string sheet_obj() {
  constexpr int side = 12;
  std::string obj;
  for (int index = 0; index < side * side; ++index) {
    const auto [row, column] = std::div(index, side);
    obj += fmt::format("v {} {} {}\n", column * 0.1, index * index % 7 * 0.03, row * 0.1);
    if (row > 0 && column > 0) obj += fmt::format("f -1 {} {} -2\n", -1 - side, -2 - side);
  }
  return obj;
}

class Convert : public ProgramTest {
 protected:
  /// The copy is rendered with no flags, so it must hold the settings that `convert` was given.
  void expect_same_image(const std::string& scene) const {
    const std::string settings = " --size 24x18 --spp 2";
    const Result result = render("convert " + scene + " copy.json" + settings);
    ASSERT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(hash_of("--cpu copy.json"), hash_of("--cpu " + scene + settings)) << scene;
  }
};

TEST_F(Convert, KeepsTheImagesOfTheScenesThatComeWithTheProgram) {
  fs::copy(source_folder() / "assets", at("assets"), fs::copy_options::recursive);
  size_t scenes = 0;
  for (const fs::path& file : fs::directory_iterator(at("assets"))) {
    if (file.extension() != ".json") continue;
    expect_same_image("assets/" + file.filename().string());
    ++scenes;
  }
  EXPECT_GE(scenes, 4);
}

TEST_F(Convert, KeepsTheImageOfThePublicCornellBox) {
  if (!PublicScene::is_available("cornell-box")) GTEST_SKIP() << "cornell-box is absent from " << data_folder();
  copy_file(PublicScene("cornell-box").path(), at("cornell-box.xml"));
  expect_same_image("cornell-box.xml");
}

TEST_F(Convert, KeepsTheImageOfABareMeshWithItsAutomaticCamera) {
  folder.write("sheet.obj", sheet_obj());
  expect_same_image("sheet.obj");
  EXPECT_THAT(read_file(at("copy.json")), testing::AllOf(HasSubstr("\"look_at\""), HasSubstr("copy.assets/")));
}

TEST_F(Convert, KeepsTheImageWhetherEqualMeshesAreSharedOrNot) {
  folder.write("one.obj", sheet_obj());
  folder.write("two.obj", sheet_obj());
  std::vector<std::string> hashes;
  for (const std::string second : {"one.obj", "two.obj"}) {
    write_scene("pair.json", small,
                R"({"file": "one.obj", "rotate": [20, 30, 0], "translate": [-1.5, 1, 1]},
                   {"file": ")" +
                    second + R"(", "rotate": [50, 0, 10], "translate": [0.3, 1, 1]},)");
    expect_same_image("pair.json");
    hashes.push_back(hash_of("--cpu copy.json"));
  }
  EXPECT_EQ(hashes[0], hashes[1]) << "equal meshes count as one, whichever files they are from";
}

TEST_F(Convert, SaysWhatItWroteAndWhatWasLost) {
  folder.write("flawed.json", R"({"materials": {"wall": {"color": {"image": "gone.png"}}}})");
  expect_refusal("convert missing.json out.json", 2, "missing.json");
  EXPECT_EQ(render("convert flawed.json out.json --strict").status, 2);
  EXPECT_FALSE(exists(at("out.json")));

  const Result result = render("convert flawed.json out.json");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.output, "");
  EXPECT_THAT(result.errors, testing::AllOf(StartsWith("warning: flawed.json:1:"), HasSubstr("\nWrote out.json")));
  EXPECT_EQ(render("convert scene.json out.json --quiet").errors, "");
  EXPECT_THAT(file_names(), ElementsAre("flawed.json", "out.json", "scene.json"));
}

TEST_F(Convert, RefusesBadArgumentsAndOutputs) {
  write_scene("outer.json", small, R"({"file": "inner.json"},)");
  create_symlink(folder.write("inner.json", "{}"), at("link.json"));
  create_directory(at("folder.json"));
  const std::string before = read_file(at("scene.json"));

  expect_refusal("convert", 2, "SCENE is required");
  expect_refusal("convert scene.json", 2, "OUT is required");
  expect_refusal("convert scene.json a.json b.json", 2, "b.json");
  expect_refusal("convert scene.json a.json --gpu", 2, "--gpu");
  expect_refusal("convert scene.json a.png", 2, "a.png: scenes are written as scene.json");
  expect_refusal("convert scene.json ./scene.json", 2, "would overwrite the input scene.json");
  expect_refusal("convert outer.json link.json", 2, "would overwrite the input inner.json");
  expect_refusal("convert scene.json missing/a.json", 4, "its folder does not exist");
  expect_refusal("convert scene.json folder.json", 4, "folder.json: cannot be written");
  EXPECT_EQ(read_file(at("scene.json")), before);
}

TEST_F(Convert, RefusesAReadOnlyFolder) {
  const Conditions unprivileged{.unprivileged = true};
  if (render("--version", unprivileged).status == Result::could_not_start) {
    GTEST_SKIP() << "permissions do not bind root, and no other user can run the program";
  }
  permissions(folder.path(), fs::perms{0555});
  expect_refusal("convert scene.json a.json", 4, "a.json: cannot be written: Permission denied", unprivileged);
  permissions(folder.path(), fs::perms{0700});
}

TEST_F(Convert, RunningOutOfSpaceLeavesTheOldScene) {
  folder.write("sheet.obj", sheet_obj());
  const std::string before = read_file(at("scene.json"));
  const Result result = render("convert sheet.obj scene.json --env none", {.file_size_limit = 2000});
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(result.errors, HasSubstr(".ply: cannot be written"));
  EXPECT_EQ(read_file(at("scene.json")), before);
  EXPECT_TRUE(is_empty(at("scene.assets")));
}

}  // namespace
}  // namespace twinray::test
