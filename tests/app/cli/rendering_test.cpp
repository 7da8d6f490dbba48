#include <fmt/format.h>

#include "app/cli/program.h"
#include "app/session/output/json_writer.h"
#include "base/image/color/tone_map.h"
#include "base/image/identity.h"
#include "base/image/image_file.h"
#include "base/read_file.h"
#include "scene/elements/texture.h"
#include "support/json.h"

namespace twinray::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Rendering = ProgramTest;
using Info = ProgramTest;

double number_at(const std::string& json, const char* pointer) {
  return Json::parse(json).at_pointer(pointer).number();
}

TEST_F(Rendering, DefaultOutputIsTheScenesNameInTheCurrentFolder) {
  write_scene("inner/room.v2.json");
  const Result result = render("--cpu inner/room.v2.json");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.output, "");
  EXPECT_THAT(result.errors, AllOf(HasSubstr("16x12, 4 spp, on the CPU"), HasSubstr("Wrote room.v2.png")));
  EXPECT_THAT(file_names(), ElementsAre("inner", "room.v2.png", "scene.json"));
}

TEST_F(Rendering, BuiltInSceneIsTheOneInAssets) {
  const std::string flags = "--cpu --strict --size 16x9 --spp 2";
  const std::string built_in = hash_of(flags);
  EXPECT_EQ(read_image(at("default.png")).width(), 16);
  folder.write("copy.json", read_file(source_folder() / "assets/default.json"));
  EXPECT_EQ(hash_of(flags + " copy.json"), built_in);
}

TEST_F(Rendering, OnlyTheEightBitFormatsAreToneMapped) {
  folder.write("sky.json", R"({"environment": {"color": [0.25, 0.5, 0.125]}, "render": {"width": 3, "height": 2}})");
  ASSERT_EQ(render("--cpu -o a.exr -o a.PFM sky.json --output a.hdr -o a.png -o a.jpeg --exposure -1").status, 0);
  const Rgb sky(0.25f, 0.5f, 0.125f);
  for (const char* name : {"a.exr", "a.PFM", "a.hdr"}) EXPECT_EQ(read_image(at(name)).at(2, 1), sky) << name;
  for (const char* name : {"a.png", "a.jpeg"})
    EXPECT_LT(length(read_image(at(name)).at(2, 1) - sky / 2.0f), 0.01f) << name;
}

TEST_F(Rendering, ToneCurveFlagsSetTheLevels) {
  folder.write("sky.json", R"({"environment": {"color": [0.2, 0.2, 0.2]}, "render": {"width": 1, "height": 1}})");
  for (const auto& [flags, level] : {std::pair{"", 124},
                                     {"--tone-curve srgb --exposure 1", 170},
                                     {"--tone-curve gamma", 123},
                                     {"--gamma 1", 51},
                                     {"--tone-curve gamma --gamma 2", 114},
                                     {"--tone-curve filmic --exposure 2", 204}}) {
    ASSERT_EQ(render(fmt::format("--cpu sky.json {}", flags)).status, 0);
    EXPECT_EQ(ToneMap({}).to_bytes(read_image(at("sky.png")).at(0, 0)).x, level) << flags;
  }
}

TEST_F(Rendering, EachFlagDoesWhatItsSettingDoes) {
  const std::string plain = hash_of("--cpu scene.json");
  const std::string base = fmt::format("{}, ", small);
  for (const auto& [flag, settings] :
       std::vector<std::pair<std::string, std::string>>{{"--size 7x33", R"("width": 7, "height": 33, "spp": 4)"},
                                                        {"--spp 9 --spp 5", R"("width": 16, "height": 12, "spp": 5)"},
                                                        {"--max-bounces 0", base + R"("max_bounces": 0)"},
                                                        {"--seed=7", base + R"("seed": 7)"},
                                                        {"--filter tent", base + R"("filter": "tent")"},
                                                        {"--filter gaussian", base + R"("filter": "gaussian")"}}) {
    write_scene("edited.json", settings);
    const std::string flagged = hash_of("--cpu scene.json " + flag);
    EXPECT_EQ(flagged, hash_of("--cpu edited.json")) << flag;
    EXPECT_NE(flagged, plain) << flag;
  }
}

TEST_F(Rendering, ThreadsChangeNoBit) {
  const std::string flags = "--cpu scene.json --size 70x45";
  const std::string hash = hash_of(flags);
  for (const int threads : {1, 3, 16}) {
    const std::string stats = stats_of(fmt::format("{} --threads {}", flags, threads));
    EXPECT_EQ(json_at(stats, "/image_hash"), hash);
    EXPECT_THAT(json_at(stats, "/device_name"), HasSubstr(fmt::format("\"{} thread", threads)));
  }
}

TEST_F(Rendering, StatsDescribeTheRender) {
  const std::string stats = stats_of("--cpu scene.json --max-bounces 0 -o a.exr");
  EXPECT_EQ(json_at(stats, "/image_hash"), '"' + image_hash(read_image(at("a.exr"))) + '"');
  for (const auto& [pointer, value] : {std::pair{"/device", "\"cpu\""},
                                       {"/width", "16"},
                                       {"/height", "12"},
                                       {"/spp", "4"},
                                       {"/rays", "768"},
                                       {"/partial", "false"},
                                       {"/nan_samples", "0"},
                                       {"/saturated_samples", "0"},
                                       {"/uploaded_bytes", "0"},
                                       {"/memory/gpu_peak", "0"}}) {
    EXPECT_EQ(json_at(stats, pointer), value) << pointer;
  }
  EXPECT_GT(number_at(stats, "/memory/host_peak"), 1e6);

  double parts = 0;
  for (const char* part : {"/seconds/load", "/seconds/build", "/seconds/upload", "/seconds/render"})
    parts += number_at(stats, part);
  EXPECT_GT(number_at(stats, "/seconds/render"), 0);
  EXPECT_GE(number_at(stats, "/seconds/total"), parts);
}

TEST_F(Rendering, QuietWithStatsOnStandardOutputPrintsOnlyJson) {
  const Result result = render("scene.json --quiet --stats /dev/stdout");
  EXPECT_EQ(result.errors, "");
  EXPECT_EQ(json_at(result.output, "/width"), "16");
}

TEST_F(Rendering, TransparencyAndTheClampReachTheFiles) {
  ASSERT_EQ(render("--cpu scene.json --transparent --firefly-clamp 2.5 -o a.png -o a.exr").status, 0);
  for (const char* name : {"a.png", "a.exr"}) {
    const std::string bytes = read_file(at(name));
    EXPECT_TRUE(TextureImage(name, bytes).has_transparency()) << name;
    EXPECT_THAT(bytes.substr(bytes.find("twinray:firefly_clamp"), 40), HasSubstr("2.5")) << name;
  }
}

TEST_F(Rendering, FaultySamplesAreCountedAndPlaced) {
  // The floor's irradiance overflows, and its colour has a zero: infinity times zero.
  folder.write("glare.json", R"({
    "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, 1], "fov": 1},
    "render": {"width": 2, "height": 1, "spp": 3, "max_bounces": 1},
    "materials": {"olive": {"type": "diffuse", "color": [0.5, 0.5, 0]}},
    "nodes": [{"shape": {"type": "quad"}, "material": "olive"},
              {"light": {"type": "point", "intensity": [3e38, 3e38, 3e38]}, "translate": [0, 0.01, 0]}]})");
  const Result nan = render("--cpu glare.json -o a.pfm --stats /dev/stdout");
  EXPECT_EQ(nan.status, 0);
  EXPECT_THAT(nan.errors,
              HasSubstr("6 samples came out as NaN and counted as black; the first is sample 0 of pixel 0,0"));
  EXPECT_EQ(json_at(nan.output, "/nan_samples"), "6");
  EXPECT_EQ(count_differing_pixels(read_image(at("a.pfm")), Image(2, 1)), 0);

  folder.write("sky.json",
               R"({"environment": {"color": [1e20, 1, 1]}, "render": {"width": 1, "height": 1, "spp": 1}})");
  const Result saturated = render("--cpu sky.json --stats /dev/stdout");
  EXPECT_THAT(saturated.errors, HasSubstr("warning: 1 sample saturated"));
  EXPECT_EQ(json_at(saturated.output, "/saturated_samples"), "1");
}

TEST_F(Rendering, WithoutAGpuOnlyThoseWhoAskForItFail) {
  const Conditions hidden{.environment = {"CUDA_VISIBLE_DEVICES="}};
  expect_refusal("--gpu scene.json", 3, "the GPU cannot be used: ", hidden);
  expect_refusal("--compare scene.json", 3, "the GPU cannot be used: ", hidden);

  const Result automatic = render("scene.json --stats /dev/stdout", hidden);
  EXPECT_EQ(automatic.status, 0);
  EXPECT_THAT(automatic.errors, StartsWith("Using the CPU, as the GPU cannot be used: "));
  EXPECT_EQ(json_at(automatic.output, "/device"), "\"cpu\"");
}

TEST_F(Rendering, CpuHelpAndInfoNeverLookForTheDriver) {
  for (const char* arguments : {"--cpu scene.json", "--help", "info scene.json"}) {
    const Result result = render(arguments, {.environment = {"LD_DEBUG=libs"}});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("libc.so"), Not(HasSubstr("libcuda.so"))));
  }
}

using RenderingOnGpu = GpuProgramTest;

TEST_F(RenderingOnGpu, IsTheDefaultAndWritesTheSameFile) {
  const std::string stats = stats_of("scene.json -o default.exr");
  EXPECT_EQ(json_at(stats, "/device"), "\"gpu\"");
  EXPECT_GT(number_at(stats, "/uploaded_bytes"), 0);
  EXPECT_GT(number_at(stats, "/memory/gpu_peak"), 0);
  EXPECT_THAT(render("--gpu scene.json -o gpu.exr").errors, HasSubstr("on the GPU"));
  EXPECT_EQ(json_at(stats_of("--cpu scene.json -o cpu.exr"), "/rays"), json_at(stats, "/rays"));
  EXPECT_EQ(read_file(at("gpu.exr")), read_file(at("cpu.exr")));
}

TEST_F(RenderingOnGpu, CompareFindsNoDifference) {
  const Result result = render("--compare scene.json --size 33x7");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, StartsWith("identical: 0 of 231 pixels differ\n"));
  const std::string hash = hash_of("--cpu scene.json --size 33x7").substr(1, 16);
  for (const char* device : {"CPU", "GPU"})
    EXPECT_THAT(result.output, ContainsRegex(fmt::format("{} +{}, [0-9.]+ s", device, hash)));
}

TEST_F(RenderingOnGpu, CompareAnswersInJsonAndAsAPage) {
  const Result result = render("--compare scene.json --check --json --report a.html");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(json_at(result.output, "/flip"), "0.0");
  EXPECT_EQ(json_at(result.output, "/gpu/image_hash"), hash_of("--cpu scene.json"));
  EXPECT_GT(number_at(result.output, "/speed_up"), 0);
  EXPECT_THAT(read_file(at("a.html")), HasSubstr("Speed-up"));
}

TEST_F(RenderingOnGpu, TracePrintsTheSameTextAsOnTheCpu) {
  EXPECT_EQ(render("trace scene.json --gpu --pixel 8,6").output, render("trace scene.json --cpu --pixel 8,6").output);
}

TEST_F(RenderingOnGpu, MemoryCapChangesNoBitOrFailsCleanly) {
  const std::string flags = "--gpu scene.json --size 256x256 --spp 32";
  const std::string capped = stats_of(flags + " --gpu-memory 32M");
  EXPECT_LE(number_at(capped, "/memory/gpu_peak"), 32 << 20);
  EXPECT_EQ(json_at(capped, "/image_hash"), hash_of(flags));
  expect_refusal(flags + " --quiet --gpu-memory 1K -o none.png", 3, "memory");
}

TEST_F(Info, SaysWhatASceneHolds) {
  write_scene("scene.json", small, R"(
    {"shape": {"type": "mesh", "positions": [[0, -1, 0], [1, 2, 0], [0, 2, 1]], "indices": [[0, 1, 2], [0, 1, 1]]}, "material": "olive"},)");
  const Result result = render("info scene.json --json");
  EXPECT_EQ(result.status, 0);
  for (const auto& [pointer, value] : {std::pair{"/triangles", "2"},
                                       {"/shapes", "3"},
                                       {"/materials", "1"},
                                       {"/lights", "2"},
                                       {"/width", "16"},
                                       {"/height", "12"},
                                       {"/spp", "4"},
                                       {"/max_bounces", "8"},
                                       {"/bounds/min", "[-2,-1,-3]"},
                                       {"/bounds/max", "[2,2,3]"}}) {
    EXPECT_EQ(json_at(result.output, pointer), value) << pointer;
  }
  EXPECT_EQ(json_at(result.output, "/zero_area_triangles"), "1");
  EXPECT_EQ(json_at(result.output, "/warnings"), "[]");
  EXPECT_THAT(render("info scene.json").output,
              AllOf(StartsWith("triangles  2\n"), HasSubstr("(-2, -1, -3) to (2, 2, 3)")));
  EXPECT_THAT(file_names(), ElementsAre("scene.json"));
}

TEST_F(Info, ListsTheCamerasThatAFlagChoosesAmong) {
  const std::string rest = R"("render": {"width": 8, "height": 8, "spp": 1}, "environment": {"color": 1},
                              "nodes": [{"shape": {"type": "box"}}]})";
  folder.write("views.json", R"({"cameras": {"wide": {"fov": 90}, "close": {"position": [1, 1, 1]}},)" + rest);
  folder.write("close.json", R"({"camera": {"position": [1, 1, 1]},)" + rest);
  EXPECT_EQ(json_at(render("info views.json --json").output, "/cameras"), R"(["wide","close"])");
  EXPECT_THAT(render("info views.json").output, HasSubstr("cameras    \"wide\", \"close\"\n"));

  EXPECT_EQ(hash_of("--cpu views.json --camera close"), hash_of("--cpu close.json"));
  EXPECT_NE(hash_of("--cpu views.json"), hash_of("--cpu close.json"));
  expect_refusal("--cpu views.json --camera clsoe", 2, R"(views.json: unknown camera "clsoe"; did you mean "close"?)");
  expect_refusal("--cpu views.json --camera x", 2, R"(expected one of "wide", "close")");
  expect_refusal("--cpu close.json --camera x", 2, "none is defined");
}

TEST_F(Info, TakesAnEmptySceneOrNone) {
  folder.write("empty.json", "{}");
  const std::string empty = render("info --json empty.json").output;
  EXPECT_EQ(json_at(empty, "/bounds"), R"({"min":[0,0,0],"max":[0,0,0]})");
  EXPECT_EQ(json_at(empty, "/warnings"), "[]");
  EXPECT_GT(number_at(render("info --json").output, "/shapes"), 0);
}

TEST(JsonWriter, IsValidWhateverItIsGiven) {
  JsonWriter json;
  json.member("name", std::string("\"\\\n\0 \xff \xc3\xa9 \xed\xa0 \xe2\x82", 15));
  json.member("vector", Vec3(0.1f, infinity, -1e30f));
  json.member("number", std::numeric_limits<double>::quiet_NaN());
  EXPECT_EQ(Json::parse(json.finish()),
            Json::parse(R"({"name":"\"\\\n\u0000 � é �� ��","vector":[0.1,null,-1e+30],"number":null})"));
}

}  // namespace
}  // namespace twinray::test
