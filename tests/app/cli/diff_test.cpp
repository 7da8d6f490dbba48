#include "app/cli/program.h"
#include "base/image/image_file.h"
#include "base/read_file.h"

namespace twinray::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Diff : public ProgramTest {
 protected:
  Diff() {
    write("a.exr", 0.25f);
    write("b.pfm", 0.5f);
  }

  /// 20x16 pixels of 0.25, but for the green of one.
  void write(const std::string& name, float green) const {
    Image image(20, 16);
    std::ranges::fill(image.pixels(), Rgb(0.25f));
    image.at(7, 3).y = green;
    write_image(at(name), image);
  }
};

TEST_F(Diff, PrintsTheMetrics) {
  const Result text = render("diff a.exr b.pfm");
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.output,
              AllOf(StartsWith("different: 1 of 320 pixels differ\n"), HasSubstr("0.25 at 7,3"), HasSubstr("(HDR)")));

  const std::string json = render("diff a.exr b.pfm --json").output;
  EXPECT_EQ(json_at(json, "/identical"), "false");
  EXPECT_EQ(json_at(json, "/differing_pixels"), "1");
  EXPECT_EQ(json_at(json, "/max_abs"), "0.25");
  EXPECT_EQ(json_at(json, "/max_at"), "[7,3]");
  EXPECT_NEAR(std::stod(json_at(json, "/psnr")), 10 * std::log10(960 * 16), 1e-6);
  for (const char* key : {"/rmse", "/relative_mse", "/ssim", "/flip"})
    EXPECT_GT(std::stod(json_at(json, key)), 0) << key;

  const Result same = render("diff a.exr a.exr --json");
  EXPECT_EQ(same.status, 0);
  EXPECT_EQ(json_at(same.output, "/psnr"), "null");
}

TEST_F(Diff, EveryToleranceMustHoldAndNoneAllowsANan) {
  for (const std::string met : {"--max-abs 0.25", "--max-pixels 1", "--max-rmse 0.01", "--max-relative-mse 0.001",
                                "--min-psnr 40", "--min-ssim 0.5", "--max-flip 0.1", "--noise"}) {
    EXPECT_EQ(render("diff a.exr b.pfm " + met).status, 0) << met;
  }
  for (const std::string missed : {"--max-abs 0.24", "--min-psnr 42", "--max-abs 1 --max-pixels 0"}) {
    EXPECT_EQ(render("diff a.exr b.pfm " + missed).status, 1) << missed;
  }
  write("nan.pfm", std::nanf(""));
  for (const std::string flags : {"", "--max-rmse 1", "--noise", "--ldr --max-pixels 9"}) {
    EXPECT_EQ(render("diff nan.pfm nan.pfm " + flags).status, 1) << flags;
  }
}

TEST_F(Diff, AnLdrFileMakesTheComparisonLdr) {
  write("b.png", 0.5f);
  const Result mixed = render("diff b.pfm b.png --json");
  EXPECT_EQ(mixed.status, 0);
  EXPECT_EQ(json_at(mixed.output, "/range"), "\"ldr\"");
  EXPECT_THAT(mixed.errors, HasSubstr("8-bit"));
  EXPECT_EQ(render("diff b.pfm b.png --exposure 1").status, 1);

  ASSERT_EQ(render("scene.json --cpu --transparent -o t.png -o t.exr").status, 0);
  EXPECT_EQ(render("diff t.exr t.png").status, 0);
}

TEST_F(Diff, TwoSeedsDifferByNoiseAndTwoDepthsByMore) {
  for (const std::string flags : {"-o a.exr", "-o b.exr --seed 1 --spp 16", "-o c.exr --seed 1 --max-bounces 0"}) {
    ASSERT_EQ(render("scene.json --cpu --size 64x48 " + flags).status, 0);
  }
  EXPECT_EQ(render("diff a.exr b.exr --noise").status, 0);
  EXPECT_THAT(render("diff a.exr c.exr --noise").output, AllOf(StartsWith("different"), HasSubstr("does not explain")));
}

TEST_F(Diff, BadInputIsRefused) {
  write_image(at("small.png"), Image(2, 3));
  expect_refusal("diff a.exr small.png --report r.html", 2, "20x16 and 2x3");
  expect_refusal("diff a.exr missing.exr", 2, "missing.exr");
  expect_refusal("diff a.exr scene.json", 2, "scene.json: not a readable image");
  expect_refusal("diff a.exr", 2, "B");
  expect_refusal("diff a.exr b.pfm --max-abs nan", 2, "--max-abs");
  expect_refusal("diff a.exr b.pfm --heat-map ./b.pfm", 2, "overwrite");
  expect_refusal("diff a.exr b.pfm --report r.png", 2, ".html");
  expect_refusal("diff a.exr b.pfm --report none/r.html", 4, "none/r.html");
}

TEST_F(Diff, TheMapsShowThePlaceAndTheReportShowsNamesAsText) {
  const std::string name = "<script>\"{{title}}&\xff.pfm";
  write(name, 0.5f);
  EXPECT_EQ(render("diff a.exr " + name + " --report r.html --heat-map heat.png --flip-map flip.png").status, 1);
  for (const std::string map : {"heat.png", "flip.png"}) {
    EXPECT_GT(sum(read_image(at(map)).at(7, 3)), 0.05f) << map;
    EXPECT_EQ(read_image(at(map)).at(19, 15), Rgb(0)) << map;
  }
  EXPECT_THAT(read_file(at("r.html")),
              AllOf(HasSubstr("&lt;script&gt;&quot;{{title}}&amp;\uFFFD.pfm"), Not(HasSubstr("<script>\"")),
                    HasSubstr("0.25 at 7,3"), Not(HasSubstr("http"))));
}

}  // namespace
}  // namespace twinray::test
