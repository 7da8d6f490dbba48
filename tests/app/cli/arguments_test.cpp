#include "app/cli/program.h"
#include "app/session/setup/values.h"
#include "base/error.h"
#include "base/read_file.h"

namespace twinray::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Arguments = ProgramTest;

TEST(Values, AmountsOfMemoryAreInPowersOf1024) {
  EXPECT_EQ(parse_byte_count("1000"), 1000);
  EXPECT_EQ(parse_byte_count("3k"), 3072);
  EXPECT_EQ(parse_byte_count("512M"), 536870912);
  EXPECT_EQ(parse_byte_count("1.5GB"), 1610612736);
  EXPECT_EQ(parse_byte_count("80GiB"), 85899345920);
  for (const char* bad : {"", "G", "0", "0.5", "-1G", "1.2.3M", "2 G", "2GG", "inf", "99999999999T"}) {
    EXPECT_THROW(parse_byte_count(bad), InputError) << bad;
  }
}

TEST(Values, NumbersAreDecimalAndKeepToTheirFieldsRange) {
  EXPECT_EQ(parse_field("010", &RenderSettings::spp), 10);
  EXPECT_EQ(parse_field("0", &RenderSettings::max_bounces), 0);
  EXPECT_EQ(parse_field("4294967295", &RenderSettings::seed), 4294967295);
  EXPECT_EQ(parse_field("+1.5", &Display::exposure), 1.5f);
  for (const char* bad : {"", "0", "0x10", "2147483649", "4 ", "+-4"}) {
    EXPECT_THROW(parse_field(bad, &RenderSettings::spp), InputError) << bad;
  }
}

TEST_F(Arguments, HelpNamesEveryFlag) {
  const Result help = render("--help");
  EXPECT_EQ(help.status, 0);
  EXPECT_EQ(help.errors, "");
  for (const char* word :
       {"SCENE",     "--gpu ",    "--cpu",      "-o,",          "--size",  "--spp",        "--max-bounces", "--seed",
        "--threads", "--filter",  "--exposure", "--tone-curve", "--gamma", "--gpu-memory", "--stats",       "--strict",
        "--quiet",   "--version", "--compare",  "info",         "convert", "--camera"}) {
    EXPECT_THAT(help.output, HasSubstr(word));
  }
  EXPECT_THAT(render("info --help").output, AllOf(HasSubstr("--json"), Not(HasSubstr("Samples per pixel"))));
}

TEST_F(Arguments, VersionIsPrinted) {
  const Result version = render("--version");
  EXPECT_EQ(version.status, 0);
  EXPECT_EQ(version.output, "Twinray " TWINRAY_VERSION "\n");
}

TEST_F(Arguments, BadValuesAreRefusedBeforeLoading) {
  for (const std::string bad : {"--spp 0",
                                "--spp -1",
                                "--spp abc",
                                "--spp 1e20",
                                "--spp 1.5",
                                "--size 100000x100000",
                                "--size 65536x65536",
                                "--size 0x4",
                                "--size 64",
                                "--size 4x4x4",
                                "--size -4x4",
                                "--max-bounces -1",
                                "--seed 4294967296",
                                "--threads 0",
                                "--threads 99999",
                                "--filter lanczos",
                                "--exposure nan",
                                "--exposure 1e9",
                                "--tone-curve 1",
                                "--gamma 0",
                                "--gpu-memory lots"}) {
    expect_refusal("missing.json " + bad, 2, bad.substr(0, bad.find(' ')) + " must be");
  }
  expect_refusal("missing.json --spp 0", 2, "--spp must be a whole number from 1 to 2147483648, not \"0\"");
  expect_refusal("missing.json --filter Box", 2, "one of box, tent, gaussian");
}

TEST_F(Arguments, FlagsThatMakeNoSenseAreRefused) {
  expect_refusal("missing.json --cpu --gpu", 2, "excludes");
  for (const std::string flag : {"--cpu", "--gpu", "-o a.png", "--stats a.json"}) {
    expect_refusal("missing.json --compare " + flag, 2, "excludes");
  }
  expect_refusal("missing.json --gamma 2 --tone-curve filmic", 2, "--gamma");
  expect_refusal("missing.json --sp 4", 2, "--sp");
  expect_refusal("missing.json --spp", 2, "--spp");
  expect_refusal("scene.json other.json", 2, "other.json");
  expect_refusal("scene.json --json", 2, "--json");
  expect_refusal("info scene.json --spp 4", 2, "--spp");
  expect_refusal("--spp 4 info scene.json", 2, "--spp");
}

TEST_F(Arguments, BadScenesAreNamed) {
  folder.write("cut.json", "{\n  \"nodes\": [");
  create_directory(at("folder.json"));
  for (const std::string command : {"", "info ", "--compare "}) {
    expect_refusal(command + "missing.json", 2, "missing.json");
    expect_refusal(command + "folder.json", 2, "folder.json");
    expect_refusal(command + "cut.json", 2, "cut.json:2:");
  }
}

TEST_F(Arguments, FormatMustBeKnownAndHoldTheImage) {
  expect_refusal("missing.json -o a.webp", 2, "a.webp");
  expect_refusal("missing.json -o a.jpg --size 65536x1", 2, "65535");
  write_scene("wide.json", R"("width": 65536, "height": 1)");
  expect_refusal("wide.json -o a.jpg", 2, "65535");
}

TEST_F(Arguments, OutputThatCannotBeWrittenIsRefusedBeforeRendering) {
  create_directory(at("folder.png"));
  expect_refusal("scene.json -o good.png -o missing/a.png", 4,
                 "missing/a.png: cannot be written: its folder does not exist");
  expect_refusal("scene.json --stats missing/a.json", 4, "missing/a.json");
  expect_refusal("scene.json -o folder.png", 4, "folder.png");
}

TEST_F(Arguments, ReadOnlyFolderIsRefusedBeforeRendering) {
  const Conditions unprivileged{.unprivileged = true};
  if (render("--version", unprivileged).status == Result::could_not_start) {
    GTEST_SKIP() << "permissions do not bind root, and no other user can run the program";
  }
  permissions(folder.path(), fs::perms{0555});
  expect_refusal("scene.json", 4, "scene.png: cannot be written: Permission denied", unprivileged);
  permissions(folder.path(), fs::perms{0700});
}

TEST_F(Arguments, OutputThatIsAnInputIsRefusedByAnySpelling) {
  const std::string mesh = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  folder.write("parts/mesh.obj", mesh);
  write_scene("scene.json", small, R"({"file": "parts/mesh.obj"},)");
  fs::create_symlink("parts/mesh.obj", at("soft.png"));
  fs::create_symlink("parts/mesh.obj", at("b.partial.png"));
  create_hard_link(at("parts/mesh.obj"), at("hard.png"));
  for (const std::string output : {"--stats scene.json", "--stats parts/../scene.json", "--stats ./parts/mesh.obj",
                                   "-o soft.png", "-o hard.png", "-o b.png"}) {
    expect_refusal("scene.json " + output, 2, "would overwrite the input");
  }
  EXPECT_EQ(read_file(at("parts/mesh.obj")), mesh);
}

TEST_F(Arguments, TwoOutputsMayNotShareAFile) {
  expect_refusal("scene.json -o a.png --stats ./a.png", 2, "two outputs");
  expect_refusal("scene.json --stats scene.png", 2, "two outputs");
}

TEST_F(Arguments, StrictTurnsWarningsIntoAnError) {
  EXPECT_EQ(render("--cpu --strict scene.json -o sound.png").status, 0);

  write_scene("scene.json", small, R"({"shape": {"type": "box"}, "scale": 0},)");
  const Result lenient = render("--cpu --quiet scene.json -o lenient.png");
  EXPECT_EQ(lenient.status, 0);
  EXPECT_EQ(lenient.errors, "warning: dropped 1 shape with a scale or size of zero\n");

  for (const char* arguments : {"--cpu --strict scene.json", "info --strict scene.json"}) {
    const Result strict = render(arguments);
    EXPECT_EQ(strict.status, 2);
    EXPECT_EQ(strict.errors, lenient.errors + "error: scene.json: 1 warning, and --strict allows none\n");
  }
  EXPECT_THAT(file_names(), ElementsAre("lenient.png", "scene.json", "sound.png"));
}

}  // namespace
}  // namespace twinray::test
