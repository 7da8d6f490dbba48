#include "app/cli/program.h"
#include "base/read_file.h"

namespace twinray::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Import : public ProgramTest {
 protected:
  Import() { std::filesystem::copy(source_folder() / "tests/scenes/import", folder.path()); }

  const std::string quickly = " --cpu --size 24x32 --spp 2";
};

TEST_F(Import, TheChosenExposureIsPrintedAndSaved) {
  EXPECT_THAT(render("cards.gltf" + quickly).errors, HasSubstr("chose an exposure of -0."));
  EXPECT_THAT(render("cards.gltf -o plain.png --exposure 0" + quickly).errors, Not(HasSubstr("exposure")));
  ASSERT_EQ(render("convert cards.gltf copy.json --size 24x32").status, 0);
  ASSERT_EQ(render("copy.json" + quickly).status, 0);
  EXPECT_EQ(render("diff copy.png cards.png").status, 0);
  EXPECT_EQ(render("diff plain.png cards.png").status, 1);
  EXPECT_EQ(hash_of("cards.gltf --exposure 5" + quickly), hash_of("cards.gltf" + quickly))
      << "linear output keeps the units";
}

TEST_F(Import, FlagsOverrideTheLightingAndTheCamera) {
  EXPECT_THAT(render("cards.ply" + quickly).errors, HasSubstr("studio"));
  const std::string usual = hash_of("cards.ply" + quickly);
  EXPECT_EQ(hash_of("cards.ply --env studio" + quickly), usual);
  EXPECT_NE(hash_of("cards.ply --env six.exr" + quickly), usual);
  EXPECT_EQ(hash_of("cards.gltf --camera camera-1" + quickly), hash_of("cards.gltf" + quickly));
  EXPECT_NE(hash_of("cards.gltf --camera auto" + quickly), hash_of("cards.gltf" + quickly));
  expect_refusal("cards.ply --env six.exr -o six.exr" + quickly, 2, "six.exr");
}

TEST_F(Import, BadChoicesAreRefused) {
  expect_refusal("cards.xml -D card=gone.serialized", 2, "cannot read gone.serialized");
  expect_refusal("cards.xml -D card", 2, "-D must be NAME=VALUE");
  expect_refusal("cards.gltf --variant navy", 2, R"(unknown variant "navy"; none is defined)");
  expect_refusal("cards.gltf --time soon", 2, "--time must be");
  expect_refusal("cards.obj --scene 1", 2, "this format has no scenes");
}

TEST_F(Import, AMissingTextureIsListedByInfoAndFailsStrict) {
  remove(at("tilt.png"));
  for (const std::string scene : {"cards.gltf", "cards.obj", "cards.xml", "cards.pbrt"}) {
    EXPECT_THAT(render("info " + scene).output, HasSubstr(R"(the image "tilt.png" is missing)"));
    EXPECT_EQ(render(scene + quickly).status, 0);
    EXPECT_EQ(render(scene + quickly + " --strict").status, 2);
  }
}

}  // namespace
}  // namespace twinray::test
