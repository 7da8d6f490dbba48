#include "base/image/image_file.h"
#include "render/kernel/textures/image_texture.h"
#include "scene/checks.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

using test::expect_within;
using test::is_near;
using test::mean_of;
using test::scene_from;
using testing::Each;

TWINRAY_ON_EACH_DEVICE(KnownAnswersOfTextures);

/// A quad that fills the view, upright, with a pixel for each texel of the images in tests/scenes.
Scene card(const std::string& material, const std::string& more_nodes = "",
           const std::string& shape = R"("type": "quad")") {
  return scene_from(R"({
    "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "projection": "orthographic", "size": 1},
    "render": {"width": 16, "height": 16, "spp": 16, "max_bounces": 1},
    "materials": {"it": {@}, "white": {"color": 0, "emission": 1}}, "nodes": [{"shape": {@}, "material": "it"} @]})",
                    {material, shape, more_nodes});
}

Image file(const std::string& name) { return read_image(test::source_folder() / "tests/scenes/images" / name); }

/// Expects each pixel to be what `source` gives for its column and row.
void expect_pixels(const Image& image, const auto& source) {
  for (uint32_t y = 0; y < image.height(); ++y) {
    for (uint32_t x = 0; x < image.width(); ++x) {
      ASSERT_THAT(image.at(x, y), is_near(source(x, y), 1e-4)) << x << "," << y;
    }
  }
}

TEST_P(KnownAnswersOfTextures, ImagesLieUprightAndAreDecodedAtTheirOwnDepth) {
  for (const std::string name : {"letter.png", "letter.webp", "dome.png", "dusk.pfm"}) {
    SCOPED_TRACE(name);
    const Image texels = file(name);
    expect_pixels(render(card(R"("emission": {"filter": "nearest", "image": "images/)" + name + "\"}")),
                  [&](uint32_t x, uint32_t y) { return texels.at(x, y * texels.height() / 16); });
  }
}

TEST(Texels, EveryLevelOfEightBitsIsDecodedExactly) {
  for (uint32_t level = 0; level < 256; ++level)
    ASSERT_EQ(kernel::decode_8_bits(level), static_cast<float>(level) / 255);
}

TEST_P(KnownAnswersOfTextures, TransformsAndWrappingMoveTheImage) {
  const Image letter = file("letter.png");
  const auto with = [](const std::string& members) {
    return render(card(R"("emission": {"filter": "nearest", "image": "images/letter.png", )" + members + "}"));
  };
  expect_pixels(with(R"("offset": [0.25, -0.5])"),
                [&](uint32_t x, uint32_t y) { return letter.at((x + 4) % 16, (y + 8) % 16); });
  expect_pixels(with(R"("offset": [1, 2], "wrap": "mirror")"),
                [&](uint32_t x, uint32_t y) { return letter.at(15 - x, y); });
  expect_pixels(with(R"("offset": [0.25, -0.25], "wrap_v": "clamp")"),
                [&](uint32_t x, uint32_t y) { return letter.at((x + 4) % 16, max(y, 4U) - 4); });
  expect_pixels(with(R"("rotate": 90)"), [&](uint32_t x, uint32_t y) { return letter.at(y, 15 - x); });
  expect_pixels(with(R"("scale": [-1, 1], "channel": "blue", "factor": [1, 2, 3], "exponent": 2)"),
                [&](uint32_t x, uint32_t y) { return Rgb(1, 2, 3) * square(letter.at(15 - x, y).z); });
}

TEST_P(KnownAnswersOfTextures, FilteringBlendsLinearValues) {
  // A scale of zero reads one point: half way between the centres of a red texel and the paper to its left.
  const Image letter = file("letter.png");
  const Image image =
      render(card(R"("emission": {"image": "images/letter.png", "scale": 0, "offset": [0.1875, 0.53125]})"));
  EXPECT_THAT(image.pixels(), Each(is_near((letter.at(2, 8) + letter.at(3, 8)) / 2.0f)));
}

TEST_P(KnownAnswersOfTextures, CheckerSecondUvsAndVertexColoursMultiply) {
  const Image image =
      render(card(R"("emission": {"checker": {"even": 1, "odd": 0.5}, "uv_set": 1, "vertex_color": true})", "",
                  R"("type": "mesh", "positions": [[-0.5, 0, -0.5], [-0.5, 0, 1.5], [1.5, 0, -0.5]],
      "indices": [[0, 1, 2]], "uvs": [[0, 0], [0, 0], [0, 0]], "second_uvs": [[0, 0], [0, 2], [2, 0]],
      "colors": [[0, 0, 1, 1], [0, 2, 1, 1], [2, 0, 1, 1]])"));
  expect_within(mean_of(image, 0, 0, 8, 8), {0.25, 0.25, 1}, 0.001);
  expect_within(mean_of(image, 8, 0, 16, 8), DVec3(0.75, 0.25, 1) * 0.5, 0.001);
}

TEST_P(KnownAnswersOfTextures, OpacityCoversAndShadesByItsFraction) {
  const std::string lamp = R"(, {"shape": {"type": "quad"}, "material": "white", "translate": [0, -1, 0]})";
  const auto showing = [&](const std::string& members) {
    return mean_of(render(test::resized(card(R"("color": 0, )" + members, lamp), 16, 16, 256)));
  };
  expect_within(showing(R"("opacity": 0.3)"), DVec3(0.7), 0.01);
  EXPECT_EQ(showing(R"("opacity": 0.3, "opacity_cutoff": 0.31)"), DVec3(1));
  EXPECT_EQ(showing(R"("opacity": 0.3, "opacity_cutoff": 0.3)"), DVec3(0));

  // The camera is under a ball that lets half through each of its two sides, and the sun is above.
  const Image shaded = render(scene_from(R"({"camera": {"position": [0, 0.1, 0.1], "look_at": [0, 0, 0], "fov": 1},
    "render": {"width": 16, "height": 16, "spp": 256, "max_bounces": 1},
    "materials": {"white": {"color": 1}, "veil": {"opacity": 0.5}},
    "nodes": [{"shape": {"type": "quad"}, "material": "white"}, {"light": {"type": "sun"}},
              {"shape": {"type": "sphere"}, "material": "veil", "translate": [0, 2, 0]}]})"));
  expect_within(mean_of(shaded), DVec3(0.25 / pi), 0.02);
}

TEST_P(KnownAnswersOfTextures, TenThousandLayersOfAlphaCostNoBounce) {
  Scene scene = test::resized(card(R"("color": 0, "opacity": 0.0001)",
                                   R"(, {"shape": {"type": "quad"}, "material": "white", "translate": [0, -2, 0]})"),
                              16, 16, 4);
  for (int aov = 1; aov < 10000; ++aov) {
    scene.add_node(
        {.transform = Pose{{0, -1e-4f * static_cast<float>(aov), 0}}, .shape = Quad{}, .material = MaterialId{0}});
  }
  scene.settings.max_bounces = 0;
  EXPECT_NEAR(mean_of(render(scene)).x, std::exp(-1.0), 0.05);
}

const std::string sun_from_top_right =
    R"(, {"light": {"type": "sun", "irradiance": 3.1415927, "direction": [-0.48, -0.6, 0.64]}})";

TEST_P(KnownAnswersOfTextures, NormalMapTiltsRightAndUpWithOrWithoutTangents) {
  const std::string corners =
      R"("type": "mesh", "positions": [[-1, 0, -1], [-1, 0, 3], [3, 0, -1]], "indices": [[0, 1, 2]],
      "normals": [[0, 1, 0], [0, 1, 0], [0, 1, 0]], )";
  const auto lit = [](const std::string& color, const std::string& shape) {
    const std::string map =
        fmt::format(R"("color": 1, "normal_map": {{"checker": {{"even": {0}, "odd": {0}}}}})", color);
    return mean_of(render(card(map, sun_from_top_right, shape))).x;
  };
  for (const std::string& shape : {std::string(R"("type": "quad")"), std::string(R"("type": "disk")"),
                                   corners + R"("uvs": [[0, 0], [0, 1], [1, 0]])",
                                   corners + R"("tangents": [[1, 0, 0, 1], [1, 0, 0, 1], [1, 0, 0, 1]])"}) {
    EXPECT_NEAR(lit("[0.8, 0.5, 0.9]", shape), 0.6 * 0.48 + 0.8 * 0.6, 1e-5) << shape;
    EXPECT_NEAR(lit("[0.5, 0.8, 0.9]", shape), 0.6 * 0.64 + 0.8 * 0.6, 1e-5) << shape;
  }
  const std::string mirrored = corners + R"("uvs": [[0, 0], [0, 1], [-1, 0]])";
  EXPECT_NEAR(lit("[0.8, 0.5, 0.9]", mirrored), -0.6 * 0.48 + 0.8 * 0.6, 1e-5);
  EXPECT_NEAR(lit("[0.5, 0.8, 0.9]", mirrored), 0.6 * 0.64 + 0.8 * 0.6, 1e-5);
}

TEST_P(KnownAnswersOfTextures, BumpMapHasTheSlopeOfItsHeights) {
  // The red of dusk.pfm rises by 1/32 for each of its 16 columns, so at this factor by 0.75 over the quad.
  const Image image = render(
      card(R"("color": 1, "bump": {"image": "images/dusk.pfm", "channel": "red", "factor": 1.5})", sun_from_top_right));
  EXPECT_NEAR(mean_of(image, 2, 2, 9, 10).x, -0.6 * 0.48 + 0.8 * 0.6, 1e-4);
}

TEST_P(KnownAnswersOfTextures, FlatNormalMapIsNoMapAndASteepOneLeavesNoBlackInAMirror) {
  const auto ball = [](const std::string& members, const std::string& sky) {
    return render(scene_from(R"({"render": {"width": 32, "height": 32, "spp": 4}, "environment": {@},
      "materials": {"it": {"type": "conductor" @}}, "nodes": [{"shape": {"type": "sphere"}, "material": "it"}]})",
                             {sky, members}));
  };
  // The corner of stud.png is flat: 128, 128, 255.
  const std::string sky = R"("image": "images/dusk.pfm")";
  EXPECT_EQ(image_hash(ball(R"(, "normal_map": {"image": "images/stud.png", "scale": 0})", sky)),
            image_hash(ball("", sky)));
  const std::string steep =
      R"(, "normal_map": {"checker": {"even": [0.933, 0.5, 0.75], "odd": [0.5, 0.067, 0.75]}, "scale": 4})";
  EXPECT_THAT(ball(steep, R"("color": 1)").pixels(), Each(Rgb(1)));
}

}  // namespace
}  // namespace twinray
