#include <fmt/format.h>

#include <csignal>

#include "app/cli/program.h"
#include "app/session/output/checkpoint.h"
#include "base/image/identity.h"
#include "base/image/image_file.h"
#include "base/read_file.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Sequences : public ProgramTest {
 protected:
  /// A box goes out and comes back in 4 frames.
  Sequences() {
    write_scene("scene.json", std::string(small) + R"(, "fps": 2)", R"({"shape": {"type": "box"}, "keyframes": [
        {"time": 0, "translate": [0, 1, 0]}, {"time": 1, "translate": [1, 1, 0]}, {"time": 2, "translate": [0, 1, 0]}]},)");
  }

  void expect_done(const std::string& arguments, const Conditions& conditions = {}) const {
    const Result result = render("--cpu " + arguments, conditions);
    EXPECT_EQ(result.status, 0) << result.errors;
  }

  std::string hash_in(const std::string& name) const { return '"' + image_hash(read_image(at(name))) + '"'; }
};

TEST_F(Sequences, FramesAreNumberedAndAreThoseOfTheirTimes) {
  expect_done("scene.json --frames 1:3 -o a.pfm --stats {frame}.json");
  EXPECT_THAT(file_names(), ElementsAre("0001.json", "0002.json", "a.0001.pfm", "a.0002.pfm", "scene.json"));
  EXPECT_EQ(hash_in("a.0001.pfm"), hash_of("scene.json --cpu --time 0.5"));
  EXPECT_EQ(hash_in("a.0002.pfm"), hash_of("scene.json --cpu --frame 2"));
  EXPECT_NE(hash_in("a.0001.pfm"), hash_in("a.0002.pfm"));
}

TEST_F(Sequences, AllFramesEndOnTheLastKey) {
  EXPECT_EQ(json_at(render("info scene.json --json").output, "/frames"), "5");
  expect_done("scene.json --frames all --fps 1");
  EXPECT_THAT(file_names(), ElementsAre("scene.0000.png", "scene.0001.png", "scene.0002.png", "scene.json"));
}

TEST_F(Sequences, TwoThousandFramesEndAsTheyBegan) {
  expect_done("scene.json --frames all --fps 1000 --size 4x4 --spp 1 -q -o a.pfm");
  EXPECT_EQ(hash_in("a.0000.pfm"), hash_in("a.2000.pfm"));
  EXPECT_NE(hash_in("a.0000.pfm"), hash_in("a.1000.pfm"));
}

TEST_F(Sequences, ATurntableTurnsTheCameraWhateverPartOfItIsAskedFor) {
  folder.write("a.obj", "v 0 0 0\nv 3 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n");
  const std::string job = "a.obj --turntable 4 --size 8x8 --spp 2 ";
  expect_done(job + "-o all.pfm");
  expect_done(job + "--frames 3:4 -o part.pfm");
  EXPECT_FALSE(exists(at("all.0004.pfm")));
  EXPECT_EQ(hash_in("all.0003.pfm"), hash_in("part.0003.pfm"));
  EXPECT_NE(hash_in("all.0003.pfm"), hash_in("all.0002.pfm"));
}

TEST_F(Sequences, EachCameraHasFilesOfItsOwnWhateverItIsCalled) {
  folder.write("views.json", R"({"render": {"width": 8, "height": 8, "spp": 2}, "environment": {"color": 1},
    "cameras": {"../up": {"position": [0, 3, 3]}, ".._up": {"position": [3, 0, 0]}, "{frame}": {"position": [0, 0, 9]}},
    "nodes": [{"shape": {"type": "box"}}]})");
  expect_done("views.json --all-cameras -o a.pfm");
  EXPECT_THAT(file_names(), ElementsAre("a._._up-2.pfm", "a._._up.pfm", "a._frame_.pfm", "scene.json", "views.json"));
  EXPECT_EQ(hash_in("a._._up-2.pfm"), hash_of("views.json --cpu --camera 1"));
  expect_done("views.json --all-cameras --turntable 2 -o out/{camera}/{frame}.png");
  EXPECT_TRUE(exists(at("out/_frame_/0001.png")));
}

TEST_F(Sequences, FinishedFramesAreSkippedOnRequest) {
  folder.write("a.0001.pfm", "finished");
  EXPECT_THAT(render("scene.json --cpu --frames 0:3 -o a.pfm --skip-finished").errors, HasSubstr("skipped 1"));
  EXPECT_EQ(read_file(at("a.0001.pfm")), "finished");
  EXPECT_TRUE(exists(at("a.0002.pfm")));
  expect_done("scene.json --frames 0:3 -o a.pfm");
  EXPECT_NE(read_file(at("a.0001.pfm")), "finished");
}

TEST_F(Sequences, AFrameThatIsCutShortNeverPassesForFinishedAndContinues) {
  const std::string job = "scene.json --frames 1:3 -o a.pfm --checkpoint c.exr --skip-finished ";
  EXPECT_EQ(render("--cpu " + job + "--spp 2000000000 --time-limit 0").status, 124);
  EXPECT_THAT(file_names(), ElementsAre("a.0001.partial.pfm", "c.0001.exr", "scene.json"));
  std::filesystem::copy_file(at("c.0001.exr"), at("other.exr"));
  expect_refusal("scene.json --cpu --frame 2 --spp 2000000000 --checkpoint other.exr", 2, "its frame is 1, not 2");

  const std::string spp = fmt::format("--spp {}", read_checkpoint(at("c.0001.exr")).saved.coverage.traced.end() + 1);
  expect_done(job + spp);
  EXPECT_EQ(hash_in("a.0001.pfm"), hash_of("scene.json --cpu --frame 1 " + spp));
  EXPECT_FALSE(exists(at("a.0001.partial.pfm")));
}

TEST_F(Sequences, ALoneFrameThatRunsOutOfTimeIsNotSkippedLater) {
  EXPECT_EQ(render("scene.json --cpu --frame 1 -o a.pfm --skip-finished --spp 2000000000 --time-limit 0").status, 124);
  EXPECT_THAT(file_names(), ElementsAre("a.partial.pfm", "scene.json"));
}

TEST_F(Sequences, AStreamIsNotNumberedAndFoldersAreMade) {
  const Result result = render("scene.json --cpu --frames 0:2 --stats /dev/fd/1 --passes uv -o {pass}/{frame}.pfm");
  EXPECT_LT(result.output.find(hash_in("color/0000.pfm")), result.output.find(hash_in("color/0001.pfm")));
  EXPECT_THAT(result.output, HasSubstr(hash_in("color/0001.pfm")));
}

TEST_F(Sequences, AnImportedCameraCirclesTheScene) {
  folder.write("a.obj", "v 19 0 -1\nv 21 0 -1\nv 21 0 1\nv 19 0 1\nf 4 3 2 1\n");
  folder.write("a.xml", R"(<scene version="3.0.0"><sensor type="perspective"><transform name="to_world">
    <lookat origin="20, 2, 2" target="20, 0, 0" up="0, 1, 0"/></transform></sensor>
    <shape type="obj"><string name="filename" value="a.obj"/><emitter type="area"/></shape></scene>)");
  expect_done("a.xml --turntable 4 --size 9x9 --spp 1 -o a.pfm");
  for (const char* name : {"a.0001.pfm", "a.0002.pfm"}) EXPECT_GT(read_image(at(name)).at(4, 4).x, 0) << name;
}

TEST_F(Sequences, ASignalEndsThemWithWholeFiles) {
  Program program(folder.path(), "scene.json --cpu --frames 0:1000000 -o a.pfm");
  ASSERT_TRUE(program.wait_for_message("Wrote a.0002.pfm"));
  program.send(SIGTERM);
  EXPECT_EQ(program.finish().status, 143);
  for (const std::string& name : file_names())
    EXPECT_TRUE(name == "scene.json" || read_image(at(name)).width() == 16) << name;
}

TEST_F(Sequences, MistakesAreRefused) {
  expect_refusal("scene.json --frames 3:3", 2, "--frames must be all, or A:B");
  expect_refusal("scene.json --frames 0:2 --time 1", 2, "frames have times of their own");
  expect_refusal("scene.json --cpu --turntable 4 --frames 3:5", 2, "go from 0 to N-1");
  expect_refusal("scene.json -o a.{frame}.png", 2, "no flag gives {frame} a value");
  folder.write("over.json", R"({"camera": {"look_at": [0, 0, 0], "keyframes": [
    {"time": 0, "position": [-1, 1, 0]}, {"time": 1, "position": [1, 1, 0]}]}})");
  expect_refusal("over.json --cpu --frames all", 2, "frame 12: camera: \"up\"");
  expect_refusal("scene.json --cpu --all-cameras", 2, "no named camera");
  expect_refusal("scene.json --cpu --frames all --fps 1000000", 2, "limit of 1000000 frames");
  expect_refusal("scene.json --cpu -q --frames 0:2 -o absent/a.png", 4, "absent/a.0000.png");
}

TEST_F(Sequences, RanksShareTheFrames) {
  const std::filesystem::path program = find_render().replace_filename("render-mpi");
  if (!exists(program)) GTEST_SKIP() << "render-mpi was not built";
  const std::string job = "scene.json --shutter 0.5 --frames 0:5 -o ";
  expect_done(job + "alone.pfm");
  for (const int ranks : {1, 3}) {
    expect_done(fmt::format("{} {}.pfm", job, ranks), {.ranks = ranks});
    for (int frame = 0; frame < 5; ++frame)
      EXPECT_EQ(hash_in(fmt::format("{}.000{}.pfm", ranks, frame)), hash_in(fmt::format("alone.000{}.pfm", frame)));
  }

  const std::string others = fmt::format(" : -n 2 {} --cpu {} ", program.string(), job);
  render("--cpu " + job + "absent/a.pfm" + others + "rest.pfm", {.ranks = 1});
  EXPECT_GE(std::ranges::count_if(file_names(), [](const std::string& name) { return name.starts_with("rest."); }), 4)
      << "all but the one that rank 0 took";

  const Result other = render("--cpu " + job + "b.pfm" + others + "b.pfm --seed 1", {.ranks = 1});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.errors, HasSubstr("rank 1 has another scene than rank 0: its seed is 1, not 0"));
  EXPECT_FALSE(exists(at("b.0000.pfm")));
}

}  // namespace
}  // namespace twinray::test
