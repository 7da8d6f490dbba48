#include <gmock/gmock.h>

#include "app/viewer/desktop.h"
#include "app/viewer/gl/canvas.h"
#include "app/viewer/ui/platform/window.h"
#include "base/image/color/tone_map.h"
#include "base/image/image_file.h"
#include "support/files.h"

namespace twinray::viewer {
namespace {

using Texel = std::array<uint8_t, 4>;

class Shaders : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto problem = test::Desktop::find_problem()) GTEST_SKIP() << *problem;
    desktop_.emplace();
    window_.emplace(ImageSize{16, 16}, 1);
    canvas.emplace();
  }

  static Frame frame_of(const Image& image) {
    Scene scene;
    scene.settings = {.width = image.width(), .height = image.height()};
    return {.request = {.scene = std::make_shared<const Scene>(scene), .camera = framed({}, {}, 1)},
            .primary = {.pixels = std::make_shared<const Image>(image)}};
  }

  std::vector<Texel> draw(const gl::DrawOptions& draw_options) {
    std::vector<Texel> texels(static_cast<size_t>(draw_options.size.x * draw_options.size.y));
    glBindTexture(GL_TEXTURE_2D, canvas->texture_for(draw_options));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    return texels;
  }

 private:
  std::optional<test::Desktop> desktop_;
  std::optional<Window> window_;

 protected:
  /// Declared after the window, so that it is destroyed before its OpenGL context.
  std::optional<gl::Canvas> canvas;
};

TEST_F(Shaders, EveryToneCurveGivesThePngsLevels) {
  Image image(128, 64);
  for (size_t index = 0; Rgb& pixel : image.pixels()) {
    const float stops = static_cast<float>(index++) / 256 - 22;
    pixel = {std::exp2(stops), std::exp2(-stops / 3), static_cast<float>(index) / 8192};
  }
  image.at(0, 0) = {std::numeric_limits<float>::quiet_NaN(), infinity, -infinity};
  image.at(1, 0) = {0, -1, 1e-42f};
  canvas->load(frame_of(image));

  const test::TemporaryFolder folder;
  for (size_t curve = 0; curve < names_of(ToneCurve{}).size(); ++curve) {
    for (const auto& [exposure, gamma] : {std::pair{0.0f, 2.2f}, {-3.3f, 0.125f}, {2.5f, 8.0f}, {64.0f, 1.0f}}) {
      const Display display{exposure, static_cast<ToneCurve>(curve), gamma};
      SCOPED_TRACE(testing::Message() << names_of(ToneCurve{})[curve] << " at exposure " << exposure);
      write_image(folder.path() / "image.png", image, display);
      const Image png = read_image(folder.path() / "image.png");
      const std::vector<Texel> shown = draw({.size = {128, 64}, .display = display});

      // GLSL's pow() is not exact, so a value on the edge between two levels may fall on either.
      const ToneMap encode_again(Display{});
      size_t off_by_one = 0;
      for (size_t index = 0; index < 3 * shown.size(); ++index) {
        const int level = encode_again.to_bytes(png.pixels()[index / 3])[static_cast<int>(index % 3)];
        ASSERT_NEAR(shown[index / 3][index % 3], level, 1) << "in pixel " << index / 3;
        if (shown[index / 3][index % 3] != level) ++off_by_one;
      }
      EXPECT_LE(off_by_one, 3 * shown.size() / 1000);
    }
  }
}

TEST_F(Shaders, MagnifyingIsSharpAndTakesNothingFromALargerEarlierFrame) {
  Image white(8, 8);
  std::ranges::fill(white.pixels(), Rgb(1));
  canvas->load(frame_of(white));
  draw({.size = {8, 8}});

  Image pair(2, 1);
  pair.at(0, 0) = {1, 0, 0};
  canvas->load(frame_of(pair));
  const std::vector<Texel> shown = draw({.size = {5, 1}});
  EXPECT_THAT(shown[1], testing::ElementsAre(255, 0, 0, 255));
  EXPECT_NEAR(shown[2][0], 127.5, 1);
  EXPECT_THAT(shown[4], testing::ElementsAre(0, 0, 0, 255));
}

TEST_F(Shaders, ShrinkingAveragesAnImageButKeepsOneDifferingPixel) {
  Image stripes(64, 64);
  for (size_t index = 0; index < stripes.pixels().size(); index += 4) stripes.pixels()[index] = Rgb(1);
  Image other = stripes;
  other.at(63, 0).y = 1e-30f;
  Frame frame = frame_of(stripes);
  frame.difference = std::make_shared<const Difference>(difference_between(stripes, other));
  canvas->load(frame);

  const Texel black{0, 0, 0, 255};
  EXPECT_THAT(draw({.size = {2, 2}}), testing::Each(Texel{64, 64, 64, 255}));
  EXPECT_THAT(draw({.size = {2, 2}, .shows_difference = true}),
              testing::ElementsAre(black, Texel{41, 51, 168, 255}, black, black));
}

TEST_F(Shaders, TheProbeReadsRadianceAndAnImageOverTheLimitIsRefused) {
  Image image(8, 4);
  image.at(6, 1) = {1234.5f, -2, 1e-9f};
  canvas->load(frame_of(image));
  const auto [pixel, value] = canvas->probe({6.5f / 8, 1.5f / 4}, {});
  EXPECT_EQ(pixel, gl::Size(6, 1));
  EXPECT_EQ(value, image.at(6, 1));
  EXPECT_THROW(canvas->load(frame_of(Image(gl::max_texture_size() + 1, 1))), DeviceError);
}

}  // namespace
}  // namespace twinray::viewer
