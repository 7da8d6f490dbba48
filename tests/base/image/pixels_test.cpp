#include <gtest/gtest.h>

#include <cmath>

#include "base/error.h"
#include "base/image/color/tone_map.h"
#include "base/image/identity.h"

namespace twinray {
namespace {

/// Tone-maps a grey value, and returns the red channel.
class GreyMap {
 public:
  explicit GreyMap(const Display& display) : map_(display) {}

  float operator()(float radiance) const { return map_(Rgb(radiance)).x; }
  int to_byte(float radiance) const { return map_.to_bytes(Rgb(radiance)).x; }

 private:
  ToneMap map_;
};

float distance(Rgb a, Rgb b) { return max_component(abs(a - b)); }

TEST(ToneMap, SrgbHasTheStandardsValues) {
  const GreyMap srgb({});
  EXPECT_FLOAT_EQ(srgb(0.002f), 0.02584f);
  EXPECT_NEAR(srgb(0.18f), 0.4613561, 1e-6);
  EXPECT_NEAR(srgb(0.5f), 0.7353570, 1e-6);
  EXPECT_EQ(srgb(1), 1);
  EXPECT_EQ(srgb.to_byte(0.18f), 118);
  EXPECT_EQ(srgb.to_byte(0.5f), 188);
}

TEST(ToneMap, EverySrgbLevelSurvivesDecodingAndEncoding) {
  const GreyMap srgb({});
  for (int level = 0; level < 256; ++level)
    EXPECT_EQ(srgb.to_byte(srgb_to_linear(static_cast<float>(level) / 255)), level);
  EXPECT_EQ(srgb_to_linear(1), 1);
}

TEST(ToneMap, ExposureIsInStopsAndComesBeforeTheCurve) {
  EXPECT_EQ(GreyMap({.exposure = 2})(0.125f), GreyMap({})(0.5f));
  EXPECT_EQ(GreyMap({.exposure = -3})(4), GreyMap({})(0.5f));
}

TEST(ToneMap, GammaIsAPlainPower) {
  EXPECT_EQ(GreyMap({.tone_curve = ToneCurve::gamma, .gamma = 2})(0.25f), 0.5f);
  EXPECT_EQ(GreyMap({.tone_curve = ToneCurve::gamma, .gamma = 1})(0.3f), 0.3f);
  EXPECT_NEAR(GreyMap({.tone_curve = ToneCurve::gamma})(0.5f), 0.7297401, 1e-6);
}

TEST(ToneMap, FilmicKeepsHighlightsApart) {
  const GreyMap filmic({.tone_curve = ToneCurve::filmic});
  EXPECT_NEAR(filmic_curve(1), 0.9216 / 1.3688, 1e-6);
  EXPECT_EQ(filmic.to_byte(1), 214);
  EXPECT_EQ(filmic.to_byte(4), 247);
}

TEST(ToneMap, AgxMatchesThreeJs) {
  // From its shader's formulas, in double precision.
  EXPECT_LT(distance(agx_curve(Rgb(0.18f)), Rgb(0.2145f)), 2e-4f);
  EXPECT_LT(distance(agx_curve({1, 0, 0}), {0.7233f, 0.1059f, 0.0668f}), 2e-4f);
  EXPECT_LT(distance(agx_curve({0.1f, 0.5f, 0.9f}), {0.2179f, 0.4458f, 0.5882f}), 2e-4f);

  const ToneMap agx({.tone_curve = ToneCurve::agx});
  EXPECT_EQ(agx.to_bytes(Rgb(0.18f)), Rgb8(128));
  EXPECT_EQ(agx.to_bytes({0, 0, 1000}), Rgb8(255));
}

TEST(ToneMap, PbrNeutralGivesBackBaseColoursAndCompressesHighlights) {
  for (const Rgb base : {Rgb(0.04f), Rgb(0.76f, 0.3f, 0.04f), Rgb(0.1f, 0.2f, 0.7f)})
    EXPECT_LT(distance(pbr_neutral_curve(base + 0.04f), base), 1e-6f);
  EXPECT_LT(distance(pbr_neutral_curve({0.04f, 0.5f, 0.1f}), {0.01f, 0.47f, 0.07f}), 1e-6f);

  // By the specification, a peak of 1 becomes 0.88 and keeps 1 / 1.018 of its saturation.
  const Rgb red(0.88f, 0.88f * 0.018f / 1.018f, 0.88f * 0.018f / 1.018f);
  EXPECT_LT(distance(pbr_neutral_curve({1, 0, 0}), red), 1e-6f);
  EXPECT_EQ(ToneMap({.tone_curve = ToneCurve::pbr_neutral}).to_bytes({1, 0, 0}), Rgb8(241, 33, 33));
}

TEST(ToneMap, EveryCurveRisesFromBlackToWhiteAndTakesAnyNumber) {
  for (size_t index = 0; index < names_of(ToneCurve{}).size(); ++index) {
    SCOPED_TRACE(names_of(ToneCurve{})[index]);
    const Display display{.tone_curve = static_cast<ToneCurve>(index)};
    const GreyMap map(display);
    for (const float dark : {0.0f, -0.0f, -1.0f, -infinity, NAN}) EXPECT_EQ(map(dark), 0) << dark;
    for (const float bright : {32.0f, 3e38f, infinity}) EXPECT_EQ(map.to_byte(bright), 255) << bright;
    for (int stops = -30; stops < 5; ++stops) EXPECT_LE(map(std::ldexp(1.0f, stops)), map(std::ldexp(1.5f, stops)));
    EXPECT_EQ(ToneMap(display)({NAN, 0.5f, -1}), ToneMap(display)({0, 0.5f, 0}));
  }
}

TEST(ImageHash, IsTheXxh3OfSizeAndFloats) {
  Image image(2, 1);
  image.at(0, 0) = {1, 2, 3};
  image.at(1, 0) = {0.5f, 0, -4};
  EXPECT_EQ(image_hash(image), "abc3e0435d04f062");
}

TEST(ImageHash, SeesShapeAndEveryBit) {
  EXPECT_NE(image_hash(Image(2, 3)), image_hash(Image(3, 2)));
  Image changed(2, 3);
  changed.at(1, 2).z = -0.0f;
  EXPECT_NE(image_hash(changed), image_hash(Image(2, 3)));
}

TEST(DifferingPixels, CountsPixelsByTheirBits) {
  const Image black(3, 2);
  Image changed = black;
  EXPECT_EQ(count_differing_pixels(black, changed), 0);
  changed.at(0, 0) = Rgb(1);
  changed.at(1, 1).y = -0.0f;
  changed.at(2, 1).z = std::numeric_limits<float>::denorm_min();
  EXPECT_EQ(count_differing_pixels(black, changed), 3);
}

TEST(DifferingPixels, NanEqualsNothing) {
  Image image(2, 1);
  image.at(1, 0).y = NAN;
  EXPECT_EQ(count_differing_pixels(image, image), 1);
}

TEST(DifferingPixels, RefusesDifferentSizes) {
  EXPECT_THROW(count_differing_pixels(Image(2, 3), Image(3, 2)), InputError);
}

}  // namespace
}  // namespace twinray
