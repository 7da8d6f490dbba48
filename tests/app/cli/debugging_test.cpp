#include "app/cli/program.h"
#include "app/session/comparison/devices.h"
#include "app/session/setup/replay.h"
#include "base/image/image_file.h"

namespace twinray::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

class DebuggingCommands : public ProgramTest {
 protected:
  DebuggingCommands() {
    folder.write("lit.json", R"({
      "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 1},
      "render": {"width": 4, "height": 2, "spp": 3, "max_bounces": 1},
      "materials": {"o\"ak": {"type": "diffuse"}, "glow": {"type": "diffuse", "emission": 5}},
      "nodes": [{"name": "table", "children": [{"name": "top", "shape": {"type": "quad"}, "material": "o\"ak"}]},
                {"name": "bulb", "shape": {"type": "sphere"}, "material": "glow", "translate": [0, 4, 0]}]})");
  }
};

TEST_F(DebuggingCommands, TraceNamesWhatEachBounceHit) {
  const Result all = render("trace lit.json --cpu --pixel 3,1");
  EXPECT_EQ(all.status, 0);
  EXPECT_THAT(all.output, AllOf(HasSubstr("sample 2: radiance "), Not(HasSubstr("sample 3")),
                                ContainsRegex("bounce 0: reflected at table/top, triangle [01], material o\"ak"),
                                ContainsRegex("light +bulb at ")));

  const std::string json = render("trace lit.json --cpu --pixel 3,1 --sample 0 --json").output;
  EXPECT_EQ(json_at(json, "/paths/0/bounces/0/node"), R"("table/top")");
  EXPECT_EQ(json_at(json, "/paths/0/bounces/0/material"), R"("o\"ak")");
  EXPECT_EQ(json_at(json, "/paths/0/bounces/0/light/node"), R"("bulb")");
  EXPECT_EQ(json_at(json, "/paths/0/bounces/0/light/blocked"), "false");
  ASSERT_EQ(render("lit.json --cpu --spp 1 -o a.pfm").status, 0);
  EXPECT_EQ(std::stof(json_at(json, "/paths/0/radiance/0")), read_image(at("a.pfm")).at(3, 1).x);
}

TEST_F(DebuggingCommands, TraceRefusesAPixelThatIsNotThere) {
  expect_refusal("trace lit.json --cpu --pixel 4,0", 2, "there is no pixel 4,0 in an image of 4x2");
  expect_refusal("trace lit.json --cpu", 2, "--pixel");
  for (const std::string pixel : {"1", "-1,0", "1,2,3", "0.5,1"})
    expect_refusal("trace lit.json --pixel=" + pixel, 2, "X,Y");
}

TEST_F(DebuggingCommands, AFaultySampleComesWithACommandThatReplaysIt) {
  folder.write("sky.json", R"({"environment": {"color": [1e20, 1, 1]}})");
  const std::string errors = render("--cpu sky.json --size 2x1 --spp 1 --seed 5 --exposure 1 -o a.pfm").errors;
  const std::string arguments = "trace --cpu --pixel 0,0 --sample 0 --size=2x1 --spp=1 --seed=5 sky.json";
  EXPECT_THAT(errors, HasSubstr("\n  render " + arguments + "\n"));
  EXPECT_THAT(render(arguments).output, HasSubstr("sample 0: radiance 1.00000002e+20 1 1"));
}

TEST_F(DebuggingCommands, NamesInACommandStayText) {
  const SceneOptions options{.path = "-it's $(x).json", .flags = {"--camera=a b", "--transparent"}};
  EXPECT_THAT(
      with_replay({"A fault", {1, 2, 3}}, options).what(),
      EndsWith(R"(  render trace --cpu --pixel 1,2 --sample 3 '--camera=a b' --transparent ./'-it'\''s $(x).json')"));
}

TEST_F(DebuggingCommands, ADivergenceIsReportedWithCommandsThatReplayIt) {
  const DeviceComparison devices{.first_pixel = glm::uvec2(4, 5),
                                 .divergence = Divergence{6, 7, "shading", "throughput.g", "1", "2"}};
  const auto has = [](const char* text) { return Contains(Field(&ComparisonSummary::Row::text, text)); };
  EXPECT_THAT(devices.rows({.path = "a.json"}), AllOf(has("at pixel 4,5, sample 6, bounce 7, while shading"),
                                                      has("throughput.g is 1 on the CPU and 2 on the GPU"),
                                                      has("render trace --gpu --pixel 4,5 --sample 6 a.json")));
}

TEST_F(DebuggingCommands, CheckChangesNoBitAndAViewDoes) {
  EXPECT_EQ(hash_of("scene.json --check"), hash_of("scene.json --cpu"));
  EXPECT_NE(hash_of("scene.json --debug-view normals"), hash_of("scene.json"));
}

TEST_F(DebuggingCommands, SelftestPassesOnEveryDevice) {
  const Result result = render("selftest");
  EXPECT_EQ(result.status, 0) << result.output << "If an image was meant to change, run scripts/pin-hashes.";
  EXPECT_THAT(result.output, AllOf(HasSubstr("\nDriver "), ContainsRegex("ok +arithmetic"),
                                   ContainsRegex("ok +lamps +[0-9a-f]{16}, 0"), HasSubstr("\nPassed in ")));

  const Conditions hidden{.environment = {"CUDA_VISIBLE_DEVICES="}};
  EXPECT_THAT(render("selftest", hidden).output, AllOf(HasSubstr("not tested: "), HasSubstr("Passed")));
  EXPECT_EQ(render("selftest --gpu", hidden).status, 3);
}

}  // namespace
}  // namespace twinray::test
