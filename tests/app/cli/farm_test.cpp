#include <fmt/format.h>

#include <csignal>
#include <random>
#include <thread>

#include "app/cli/program.h"
#include "app/session/output/checkpoint.h"
#include "base/image/identity.h"
#include "base/read_file.h"

// However a render is interrupted or divided, the image is the same. No test here depends on how long anything takes.

namespace twinray::test {
namespace {

using testing::HasSubstr;

class Farm : public ProgramTest {
 protected:
  const std::string on_cpu = "scene.json --cpu ";
  const std::string endless = "scene.json --cpu --spp 2000000000 --checkpoint a.exr --checkpoint-interval 0 ";

  uint32_t saved_spp() const {
    return exists(at("a.exr")) ? read_checkpoint(at("a.exr")).saved.coverage.traced.end() : 0;
  }

  /// Polls the checkpoint while it is being rewritten. Every read must find a whole file.
  void wait_for_more_than(uint32_t spp, const Program& program) const {
    while (saved_spp() <= spp && !program.has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  void expect_resume_matches_uninterrupted(const Conditions& conditions = {}) const {
    const std::string job = fmt::format("{} --spp {}", on_cpu, saved_spp() + 3);
    EXPECT_EQ(hash_of(job + " --checkpoint a.exr", conditions), hash_of(job));
  }
};

TEST_F(Farm, ARenderThatIsKilledTwentyTimesMatchesAnUninterruptedOne) {
  std::mt19937 random(std::random_device{}());
  for (int round = 0; round < 20; ++round) {
    const uint32_t before = saved_spp();
    Program program(folder.path(), endless);
    if (round % 4 != 3) wait_for_more_than(before, program);
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 20000));
    program.send(SIGKILL);
    ASSERT_EQ(program.finish().status, -SIGKILL);
  }
  expect_resume_matches_uninterrupted();
}

TEST_F(Farm, ASignalOrATimeLimitSavesTheCheckpoint) {
  const std::string rarely_saved = endless + "--checkpoint-interval 1h ";
  const Result limited = render(rarely_saved + "--time-limit 0 -o b.pfm");
  EXPECT_EQ(limited.status, 124);
  EXPECT_FALSE(exists(at("b.pfm")));
  EXPECT_THAT(limited.errors, HasSubstr("Reached the time limit"));
  EXPECT_EQ(count_differing_pixels(read_image(at("a.exr")), read_image(at("b.partial.pfm"))), 0);

  const uint32_t before = saved_spp();
  Program program(folder.path(), rarely_saved);
  ASSERT_TRUE(program.wait_for_message(" left"));
  program.send(SIGTERM);
  EXPECT_EQ(program.finish().status, 143);
  EXPECT_GT(saved_spp(), before);
  expect_resume_matches_uninterrupted();
}

TEST_F(Farm, AHigherSppExtendsEvenAfterTheSceneHasMoved) {
  for (const std::string flags : {"", "--transparent --crop 7x5+3+4", "--noise-threshold 0.02 --denoise"}) {
    std::filesystem::remove(at("a.exr"));
    for (const int spp : {5, 16, 40}) stats_of(fmt::format("{} {} --spp {} --checkpoint a.exr", on_cpu, flags, spp));
    folder.write("moved.json", read_file(at("scene.json")));
    EXPECT_EQ(hash_of("moved.json --cpu --spp 100 --checkpoint a.exr " + flags), hash_of(on_cpu + "--spp 100 " + flags))
        << flags;
  }
}

TEST_F(Farm, UnevenPartsMergeInAnyOrder) {
  const std::string job = on_cpu + "--spp 50 --exposure 1 --passes all ";
  stats_of(job + "--samples 0:1 -o a.exr");
  stats_of(job + "--samples 1:34 --checkpoint b.exr");
  stats_of(job + "--samples 34:50 -o c.exr");
  const std::string whole = hash_of(job + "-o whole.exr -o whole.png");
  std::array<std::string, 3> parts{"a.exr", "b.exr", "c.exr"};
  do {
    EXPECT_EQ(hash_of(fmt::format("merge {} {} {} --passes all -o sum.exr -o sum.png", parts[0], parts[1], parts[2])),
              whole);
    EXPECT_TRUE(read_file(at("sum.exr")) == read_file(at("whole.exr")));
  } while (std::ranges::next_permutation(parts).found);
  EXPECT_EQ(image_hash(read_image(at("sum.png"))), image_hash(read_image(at("whole.png"))));
  EXPECT_EQ(hash_of("merge a.exr b.exr c.exr --denoise -o sum.pfm"), hash_of(job + "--denoise -o whole.exr"));

  EXPECT_THAT(render("merge a.exr c.exr --checkpoint gap.exr").errors,
              HasSubstr("17 of 50 spp; the samples missing are 1:34"));
  EXPECT_EQ(hash_of(job + "--checkpoint gap.exr"), whole);
}

TEST_F(Farm, AMergeNamesEveryGap) {
  const std::string job = on_cpu + "--spp 16 ";
  stats_of(job + "--samples 1:4 -o a.exr");
  stats_of(job + "--samples 6:8 -o b.exr");
  EXPECT_THAT(render("merge b.exr a.exr -o sum.exr").errors, HasSubstr("the samples missing are 0:1, 4:6, 8:16."));
}

TEST_F(Farm, AMergeReplacesACheckpointOnlyIfNoSampleIsLost) {
  const std::string job = on_cpu + "--spp 16 ";
  stats_of(job + "--samples 0:4 -o a.exr");
  stats_of(job + "--samples 4:8 -o b.exr");
  stats_of(job + "--seed 5 --checkpoint other.exr");
  for (const std::string parts : {"a.exr", "a.exr", "a.exr b.exr"})
    EXPECT_EQ(render("merge --checkpoint sum.exr " + parts).status, 0) << parts;
  stats_of(job + "--checkpoint sum.exr -o image.exr");

  const auto files = [&] { return read_file(at("sum.exr")) + read_file(at("other.exr")) + read_file(at("image.exr")); };
  const std::string before = files();
  expect_refusal("merge a.exr b.exr --checkpoint sum.exr -o image.exr", 2, "holds samples that the parts do not");
  expect_refusal("merge a.exr b.exr --checkpoint other.exr -o image.exr", 2, "is of another render");
  EXPECT_TRUE(files() == before);
}

TEST_F(Farm, AMergeDoesNotReplaceACheckpointThatHasMoreLightPasses) {
  const std::string job = on_cpu + "--spp 4 ";
  stats_of(job + "--samples 0:4 -o plain.exr");
  stats_of(job + "--passes lighting --checkpoint sum.exr -o image.exr");
  const std::string before = read_file(at("sum.exr"));
  expect_refusal("merge plain.exr --checkpoint sum.exr", 2, "holds samples that the parts do not");
  EXPECT_TRUE(read_file(at("sum.exr")) == before);
}

TEST_F(Farm, AMergeWritesWhatTheSceneAsksFor) {
  folder.write("shot.json", R"({"output": {"denoise": true, "passes": ["depth", "light_groups", "crypto_object"]},)" +
                                read_file(at("scene.json")).substr(1));
  const std::string job = "shot.json --cpu --spp 8 ";
  stats_of(job + "--samples 0:3 -o a.exr");
  stats_of(job + "--samples 3:8 -o b.exr");
  EXPECT_EQ(hash_of("merge a.exr b.exr -o sum.exr"), hash_of(job + "-o whole.exr"));
  EXPECT_TRUE(read_file(at("sum.exr")) == read_file(at("whole.exr")));
  EXPECT_EQ(hash_of("merge a.exr b.exr --no-denoise -o sum.pfm"), hash_of(job + "--no-denoise"));

  stats_of(job + "--no-denoise --passes none --samples 0:8 -o plain.exr");
  EXPECT_EQ(hash_of("merge plain.exr -o sum.exr"), hash_of(job + "--no-denoise"));
}

TEST_F(Farm, PartsWithOtherDisplaySettingsMergeAlikeInAnyOrder) {
  const std::string job = on_cpu + "--spp 8 ";
  stats_of(job + "--white-balance 3000 --samples 0:3 -o a.exr");
  stats_of(job + "--exposure 1 --samples 3:8 -o b.exr");
  stats_of(job + "--exposure 1 -o whole.png");
  for (const std::string parts : {"a.exr b.exr", "b.exr a.exr"}) {
    EXPECT_THAT(render("merge -o sum.png " + parts).errors, HasSubstr("differ in their display"));
    EXPECT_EQ(image_hash(read_image(at("sum.png"))), image_hash(read_image(at("whole.png")))) << parts;
  }
}

TEST_F(Farm, TransparentPartsDenoiseAsTheWholeDoes) {
  const std::string job = on_cpu + "--spp 48 --transparent --denoise ";
  stats_of(job + "--samples 0:7 -o a.exr");
  stats_of(job + "--samples 7:48 -o b.exr");
  const std::string whole = hash_of(job + "-o whole.exr");
  for (const std::string parts : {"a.exr b.exr", "b.exr a.exr"})
    EXPECT_EQ(hash_of("merge --denoise -o sum.exr " + parts), whole);
  EXPECT_EQ(read_image(at("whole.exr")).at(0, 0), Rgb(0));
}

TEST_F(Farm, APartIsItsOwnCheckpointAndHoldsOnlyItsOwnSamples) {
  const std::string job = on_cpu + "--spp 2000000000 -o a.exr ";
  stats_of(job + "--samples 5:9 --passes depth");
  EXPECT_EQ(render(job + "--samples 5:2000000000 --time-limit 0").status, 124);
  EXPECT_GT(saved_spp(), 9);
  EXPECT_FALSE(read_checkpoint(at("a.exr")).aovs.empty());
  expect_refusal(job + "--samples 0:5", 2, "a.exr: it has samples outside the 0:5 asked for");
  EXPECT_THAT(render(on_cpu + "--samples 0:2 -o a.png").errors, HasSubstr("nothing to merge"));
}

TEST_F(Farm, FilesThatSwapTheirContentsAreAnotherScene) {
  const auto write_meshes = [&](const std::string& first, const std::string& second) {
    folder.write(first, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write(second, "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n");
  };
  write_scene("scene.json", small, R"({"file": "a.obj"}, {"file": "b.obj", "translate": [0, 1, 0]},)");
  write_meshes("a.obj", "b.obj");
  const std::string hash = hash_of(on_cpu + "--checkpoint a.exr");
  for (const std::string& path : {std::string("./scene.json"), at("scene.json").string()})
    EXPECT_EQ(hash_of(path + " --cpu --checkpoint a.exr"), hash);
  write_meshes("b.obj", "a.obj");
  expect_refusal(on_cpu + "--checkpoint a.exr", 2, "its scene_hash is ");
}

TEST_F(Farm, AMismatchIsNamedAndNothingIsOverwritten) {
  stats_of(on_cpu + "--checkpoint a.exr -o plain.exr");
  stats_of(on_cpu + "--samples 3:4 -o overlap.exr");
  stats_of(on_cpu + "--spp 8 --samples 4:8 --seed 7 -o seed.exr");
  write_scene("other.json", small, R"({"shape": {"type": "box"}},)");
  const std::string saved = read_file(at("a.exr"));
  folder.write("short.exr", saved.substr(0, saved.size() - 100));
  folder.write("edited.exr", std::string(saved).replace(saved.find("0:4 0:192"), 3, "1:5"));
  folder.write("later.exr", std::string(saved).replace(saved.find(std::string("checkpoint\0string", 17)) + 22, 1, "3"));

  const std::string resume = "--cpu --checkpoint a.exr ";
  expect_refusal(resume + "scene.json --seed 1", 2, "a.exr: the checkpoint is of another render: its seed is 0, not 1");
  expect_refusal(resume + "scene.json --size 17x12", 2, "its width is 16, not 17");
  expect_refusal(resume + "other.json", 2, "its scene_hash is ");
  expect_refusal(resume + "scene.json --spp 3", 2, "it has samples up to 4, which is more than the 3 asked for");
  expect_refusal(resume + "scene.json -o a.exr", 2, "two outputs go to this file");
  stats_of(on_cpu + "--spp 100 --noise-threshold 9 --checkpoint clean.exr");
  expect_refusal(on_cpu + "--noise-threshold 9 --checkpoint clean.exr", 2, "it has samples up to 16");
  expect_refusal(on_cpu + "--checkpoint plain.exr", 2, "plain.exr: this is no checkpoint");
  expect_refusal(on_cpu + "--checkpoint short.exr", 2, "short.exr: the checkpoint is damaged");
  expect_refusal(on_cpu + "--checkpoint edited.exr", 2, "its checksum is wrong");
  expect_refusal(on_cpu + "--checkpoint later.exr", 2, "is of format \"3\"");
  expect_refusal(on_cpu + "--samples 2:5 -o b.exr", 2, "the samples 2:5 are not among the image's 4");
  expect_refusal(on_cpu + "--samples 0:2 --noise-threshold 0.1", 2, "excludes");
  expect_refusal(on_cpu + "--crop 4x4+13+0", 2, "does not lie within the image of 16x12");
  expect_refusal("merge a.exr overlap.exr -o sum.exr", 2, "overlap.exr: its samples 3:4 overlap");
  expect_refusal("merge a.exr seed.exr -o sum.exr", 2, "seed.exr: it is of another render: its seed is 7, not 0");
  expect_refusal("merge a.exr -o a.exr", 2, "would overwrite the input");
  EXPECT_EQ(read_file(at("a.exr")), saved);
}

TEST_F(Farm, ACheckpointOfFormat1FromAnotherReleaseContinues) {
  const std::filesystem::path stored = source_folder() / "tests/checkpoints/format-1";
  for (const char* name : {"scene.json", "checkpoint.exr"}) folder.write(name, read_file(stored / name));
  const Film before = read_checkpoint(at("checkpoint.exr")).saved.film;
  const Result result = render(on_cpu + "--spp 12 --checkpoint checkpoint.exr");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.errors, HasSubstr("is from another release, so the bits may differ"));

  stats_of(on_cpu + "--spp 12 --samples 5:12 -o rest.exr");
  Film expected = read_checkpoint(at("rest.exr")).saved.film;
  EXPECT_EQ(read_checkpoint(at("checkpoint.exr")).saved.film, expected += before);
}

TEST_F(Farm, ACropIsThosePixelsOfTheWhole) {
  stats_of(on_cpu + "--filter gaussian -o whole.pfm");
  const Image whole = read_image(at("whole.pfm"));
  for (const auto& [x, width] : {std::pair{3U, 7U}, {0U, 16U}}) {
    stats_of(fmt::format("{} --filter gaussian --crop {}x5+{}+4 -o crop.pfm", on_cpu, width, x));
    const Image crop = read_image(at("crop.pfm"));
    ASSERT_EQ(crop.pixels().size(), 5 * width);
    for (uint32_t index = 0; index < 5 * width; ++index)
      EXPECT_EQ(crop.pixels()[index], whole.at(x + index % width, 4 + index / width));
  }
}

TEST_F(Farm, SeveralDevicesGiveOneImage) {
  for (const std::string job : {"scene.json --spp 300", "scene.json --spp 300 --noise-threshold 0.01"})
    EXPECT_EQ(hash_of(job + " --devices cpu,cpu,cpu"), hash_of(job + " --cpu")) << job;
}

TEST_F(Farm, AGuidedRenderCanBeCroppedSplitKilledAndShared) {
  folder.write("scene.json", read_file(source_folder() / "tests/scenes/features/guided-room.json"));
  const std::string job = on_cpu + "--size 24x16 ";
  const std::string whole = hash_of(job + "--spp 20 -o whole.pfm");
  EXPECT_NE(hash_of(job + "--spp 20 --guiding off"), whole);
  EXPECT_EQ(hash_of("scene.json --size 24x16 --spp 20 --devices cpu,cpu"), whole);

  stats_of(job + "--spp 20 --crop 5x4+9+7 -o crop.pfm");
  const Image image = read_image(at("whole.pfm"));
  const Image crop = read_image(at("crop.pfm"));
  for (uint32_t index = 0; index < 20; ++index) EXPECT_EQ(crop.pixels()[index], image.at(9 + index % 5, 7 + index / 5));

  stats_of(job + "--spp 20 --samples 0:7 -o first.exr");
  stats_of(job + "--spp 20 --samples 7:20 -o rest.exr");
  EXPECT_EQ(hash_of("merge rest.exr first.exr -o sum.pfm"), whole);

  Program program(folder.path(), endless + "--size 24x16");
  wait_for_more_than(0, program);
  program.send(SIGKILL);
  ASSERT_EQ(program.finish().status, -SIGKILL);
  const std::string longer = fmt::format("{} --spp {}", job, saved_spp() + 3);
  EXPECT_EQ(hash_of(longer + " --checkpoint a.exr"), hash_of(longer));
}

class FarmOfRanks : public Farm {
 protected:
  void SetUp() override {
    if (!exists(find_render().replace_filename("render-mpi"))) GTEST_SKIP() << "render-mpi was not built";
  }
};

TEST_F(FarmOfRanks, AnyNumberGivesOneImage) {
  for (const std::string job : {"--spp 300 --guiding on", "--spp 300 --noise-threshold 0.01"}) {
    const std::string expected = hash_of(on_cpu + job);
    for (const int ranks : {1, 2, 3}) EXPECT_EQ(hash_of(on_cpu + job, {.ranks = ranks}), expected) << ranks << job;
  }
}

TEST_F(FarmOfRanks, AJobWhoseRankIsKilledResumes) {
  Program program(folder.path(), endless, {.ranks = 3});
  wait_for_more_than(0, program);
  ASSERT_EQ(kill(program.children().at(2), SIGKILL), 0);
  EXPECT_NE(program.finish().status, 0);
  expect_resume_matches_uninterrupted({.ranks = 2});
}

TEST_F(FarmOfRanks, RanksWithDifferentScenesDoNotStart) {
  write_scene("other.json", small, R"({"shape": {"type": "box"}},)");
  const std::string second = fmt::format(" : -n 1 {} --cpu ", find_render().replace_filename("render-mpi").string());
  const Result other = render(on_cpu + second + "other.json", {.ranks = 1});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.errors, HasSubstr("rank 1 has another scene than rank 0: its flattened scene is "));
  EXPECT_THAT(render(on_cpu + second + "absent.json", {.ranks = 1}).errors, HasSubstr("error: rank 1: absent.json"));
  EXPECT_FALSE(exists(at("scene.png")));
}

using FarmOnGpu = GpuProgramTest;

TEST_F(FarmOnGpu, EveryMixOfDevicesGivesOneImage) {
  for (const std::string flags : {"--guiding on ", "--crop 100x50+20+30 --noise-threshold 0.01 --denoise "}) {
    const std::string job = "scene.json --size 160x120 --passes all --spp 1000 " + flags;
    stats_of(job + "--cpu -o cpu.exr");
    const auto expect_same = [&](const std::string& devices, const Conditions& conditions = {}) {
      stats_of(job + devices + " -o other.exr", conditions);
      EXPECT_TRUE(read_file(at("other.exr")) == read_file(at("cpu.exr"))) << flags << devices;
    };
    for (const char* devices : {"--gpu", "--devices gpu,cpu", "--devices gpu0,gpu0", "--devices all"})
      expect_same(devices);
    for (const auto& [first, second] : {std::pair{"--cpu", "--gpu"}, {"--gpu", "--cpu"}}) {
      std::filesystem::remove(at("a.exr"));
      stats_of(job + first + " --spp 100 --checkpoint a.exr");
      expect_same(second + std::string(" --checkpoint a.exr"));
    }
    if (!exists(find_render().replace_filename("render-mpi"))) continue;
    expect_same("", {.ranks = 2});
    expect_same("--gpu", {.ranks = 3});
  }
}

}  // namespace
}  // namespace twinray::test
