#include <gtest/gtest.h>

#include <cmath>

#include "base/error.h"
#include "base/image/identity.h"
#include "base/image/tone_map.h"

namespace twinray {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

TEST(ToneMap, SrgbHasTheStandardsValues) {
  const ToneMap srgb({});
  EXPECT_FLOAT_EQ(srgb(0.002f), 0.02584f);
  EXPECT_NEAR(srgb(0.18f), 0.4613561, 1e-6);
  EXPECT_NEAR(srgb(0.5f), 0.7353570, 1e-6);
  EXPECT_EQ(srgb(1), 1);
  EXPECT_EQ(srgb.to_byte(0.18f), 118);
  EXPECT_EQ(srgb.to_byte(0.5f), 188);
}

TEST(ToneMap, EverySrgbLevelSurvivesDecodingAndEncoding) {
  const ToneMap srgb({});
  for (int level = 0; level < 256; ++level)
    EXPECT_EQ(srgb.to_byte(srgb_to_linear(static_cast<float>(level) / 255)), level);
  EXPECT_EQ(srgb_to_linear(1), 1);
}

TEST(ToneMap, ExposureIsInStopsAndComesBeforeTheCurve) {
  EXPECT_EQ(ToneMap({.exposure = 2})(0.125f), ToneMap({})(0.5f));
  EXPECT_EQ(ToneMap({.exposure = -3})(4), ToneMap({})(0.5f));
}

TEST(ToneMap, GammaIsAPlainPower) {
  EXPECT_EQ(ToneMap({.tone_curve = ToneCurve::gamma, .gamma = 2})(0.25f), 0.5f);
  EXPECT_EQ(ToneMap({.tone_curve = ToneCurve::gamma, .gamma = 1})(0.3f), 0.3f);
  EXPECT_NEAR(ToneMap({.tone_curve = ToneCurve::gamma})(0.5f), 0.7297401, 1e-6);
}

TEST(ToneMap, FilmicKeepsHighlightsApart) {
  const ToneMap filmic({.tone_curve = ToneCurve::filmic});
  EXPECT_NEAR(filmic_curve(1), 0.9216 / 1.3688, 1e-6);
  EXPECT_EQ(filmic.to_byte(1), 214);
  EXPECT_EQ(filmic.to_byte(4), 247);
}

TEST(ToneMap, EveryCurveRisesFromBlackToWhiteAndTakesAnyNumber) {
  for (const ToneCurve curve : {ToneCurve::srgb, ToneCurve::gamma, ToneCurve::filmic}) {
    const ToneMap map({.tone_curve = curve});
    for (const float dark : {0.0f, -0.0f, -1.0f, -infinity, not_a_number}) EXPECT_EQ(map(dark), 0) << dark;
    for (const float bright : {16.0f, 3e38f, infinity}) EXPECT_EQ(map(bright), 1) << bright;
    for (int stops = -30; stops < 5; ++stops) EXPECT_LE(map(std::ldexp(1.0f, stops)), map(std::ldexp(1.5f, stops)));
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
  image.at(1, 0).y = not_a_number;
  EXPECT_EQ(count_differing_pixels(image, image), 1);
}

TEST(DifferingPixels, RefusesDifferentSizes) {
  EXPECT_THROW(count_differing_pixels(Image(2, 3), Image(3, 2)), InputError);
}

}  // namespace
}  // namespace twinray
