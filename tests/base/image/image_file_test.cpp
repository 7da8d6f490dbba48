#include "base/image/image_file.h"

#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "base/image/color/tone_map.h"
#include "base/image/identity.h"
#include "base/read_file.h"
#include "support/files.h"

namespace twinray {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

/// A smooth image with no symmetry between rows, columns or channels.
Image ramps(uint32_t width, uint32_t height) {
  Image image(width, height);
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x) image.at(x, y) = Rgb(x + 8, 2 * y + 4, x + y + 20) / 70.0f;
  }
  return image;
}

float largest_difference(const Image& a, const Image& b) {
  if (a.width() != b.width() || a.height() != b.height()) return infinity;
  float largest = 0;
  for (size_t i = 0; i < a.pixels().size(); ++i)
    largest = max(largest, max_component(abs(a.pixels()[i] - b.pixels()[i])));
  return largest;
}

class ImageFile : public testing::Test {
 protected:
  std::filesystem::path at(const std::string& name) const { return folder.path() / name; }

  Image round_trip(const std::string& name, const Image& image, const Display& display = {}) const {
    write_image(at(name), image, display);
    return read_image(at(name));
  }

  void expect_unreadable(const std::string& name, const std::string& bytes, const std::string& cause = "") const {
    EXPECT_THAT([&] { read_image(folder.write(name, bytes)); },
                ThrowsMessage<InputError>(AllOf(HasSubstr(name), HasSubstr(cause))))
        << name << " of " << bytes.size() << " bytes";
  }

  test::TemporaryFolder folder;
};

TEST_F(ImageFile, FloatFormatsKeepEveryBitWhateverTheDisplay) {
  Image image = ramps(33, 19);
  image.at(1, 0) = {-0.0f, 1e-42f, 3e38f};
  image.at(2, 18) = {-1, infinity, pi};
  for (const char* name : {"a.exr", "a.pfm"}) {
    EXPECT_EQ(count_differing_pixels(round_trip(name, image, {.exposure = 3, .tone_curve = ToneCurve::filmic}), image),
              0)
        << name;
  }
}

TEST_F(ImageFile, EveryFormatRoundTripsAtAnySize) {
  for (const Image& image : {ramps(1, 1), ramps(31, 1), ramps(1, 9), ramps(33, 7)}) {
    EXPECT_LT(largest_difference(round_trip("a.png", image), image), 0.005f);
    EXPECT_LT(largest_difference(round_trip("a.hdr", image, {.exposure = 3}), image), 0.005f);
    EXPECT_LT(largest_difference(round_trip("a.jpg", image), image), 0.04f);
    EXPECT_EQ(largest_difference(round_trip("a.exr", image), image), 0);
    EXPECT_EQ(largest_difference(round_trip("a.pfm", image), image), 0);
  }
}

TEST_F(ImageFile, PngHoldsTheToneMappedLevels) {
  Image image(1, 1);
  image.at(0, 0) = {0.1f, 7, -1};
  const Image read = round_trip("a.png", image, {.exposure = 1, .tone_curve = ToneCurve::gamma, .gamma = 1});
  EXPECT_EQ(read.at(0, 0), Rgb(srgb_to_linear(51.0f / 255), 1, 0));
}

TEST_F(ImageFile, HdrClampsValuesThatItCannotHold) {
  Image image(2, 1);
  image.at(0, 0) = {-1, std::numeric_limits<float>::quiet_NaN(), 1024};
  image.at(1, 0) = {infinity, 0, 0};
  const Image read = round_trip("a.hdr", image);
  EXPECT_EQ(read.at(0, 0), Rgb(0, 0, 1024));
  EXPECT_EQ(read.at(1, 0), Rgb(0x1.fep126f, 0, 0));
}

TEST_F(ImageFile, ExtensionInAnyCaseChoosesTheFormat) {
  for (const auto& [name, signature] : {std::pair{"a.PNG", "\x89PNG"},
                                        {"a.Jpg", "\xff\xd8\xff"},
                                        {"a.JPEG", "\xff\xd8\xff"},
                                        {"a.HDR", "#?RADIANCE"},
                                        {"a.Exr", "v/1\x01"},
                                        {"a.png.PFM", "PF\n"}}) {
    write_image(at(name), ramps(2, 2));
    EXPECT_THAT(read_file(at(name)), StartsWith(signature)) << name;
  }
  for (const char* name : {"a.webp", "png", "a.png.tmp"}) {
    EXPECT_THAT([&] { write_image(at(name), ramps(2, 2)); },
                ThrowsMessage<InputError>(HasSubstr(".png, .jpg, .jpeg, .exr, .tif, .tiff, .pfm, .hdr")));
  }
}

TEST_F(ImageFile, RefusesSizesThatTheFormatCannotHold) {
  EXPECT_NO_THROW(check_image_format("a.jpg", 65535, 1));
  EXPECT_THAT([] { check_image_format("a.jpg", 1, 65536); }, ThrowsMessage<InputError>(HasSubstr("65535")));
  EXPECT_NO_THROW(check_image_format("a.png", 65536, 4096));
  EXPECT_THROW(check_image_format("a.png", 65536, 65536), InputError);
  EXPECT_THROW(write_image(at("a.exr"), Image()), InputError);
}

TEST_F(ImageFile, PfmIsLittleEndianFromTheBottomRowUp) {
  Image image(1, 2);
  image.at(0, 0) = {1, 0, 0};
  image.at(0, 1) = {0, 0, 2};
  write_image(at("a.pfm"), image);
  EXPECT_EQ(read_file(at("a.pfm")),
            "PF\n1 2\n-1.0\n" + std::string(11, '\0') + "\x40\0\0\x80\x3f"s + std::string(8, '\0'));
}

TEST_F(ImageFile, ReadsGreyBigEndianScaledPfm) {
  const Image image = read_image(folder.write("a.pfm", "Pf\n1 2\n3\n\x3f\x80\0\0\x40\0\0\0"s));
  EXPECT_EQ(image.at(0, 0), Rgb(6));
  EXPECT_EQ(image.at(0, 1), Rgb(3));
}

TEST_F(ImageFile, ExrHoldsMetadata) {
  write_image(at("a.exr"), ramps(2, 2), {}, {{"software", "a test"}});
  EXPECT_EQ(Imf::InputFile(at("a.exr").c_str()).header().typedAttribute<Imf::StringAttribute>("software").value(),
            "a test");
}

TEST_F(ImageFile, ReadsHalfFloatExrInColourOrGreyWithAWindowOffTheOrigin) {
  const auto read_back = [&](Imf::RgbaChannels channels, Imf::Rgba color) {
    const Imath::Box2i window({-1, 0}, {1, 0});
    const std::vector<Imf::Rgba> pixels{{0, 0, 0}, {0, 0, 0}, color};
    {
      Imf::RgbaOutputFile file(at("a.exr").c_str(), window, window, channels);
      file.setFrameBuffer(&pixels[1], 1, pixels.size());
      file.writePixels(1);
    }
    return read_image(at("a.exr")).at(2, 0);
  };
  EXPECT_EQ(read_back(Imf::WRITE_RGBA, {0.5f, 2, 8}), Rgb(0.5f, 2, 8));
  EXPECT_EQ(read_back(Imf::WRITE_Y, {4, 4, 4}), Rgb(4));
}

TEST_F(ImageFile, RefusesFilesThatAreCutShortOrSomethingElse) {
  for (const char* name : {"a.png", "a.jpg", "a.hdr", "a.exr", "a.pfm"}) {
    write_image(at(name), ramps(33, 19));
    const std::string whole = read_file(at(name));
    for (size_t tenths = 0; tenths < 10; ++tenths) expect_unreadable(name, whole.substr(0, whole.size() * tenths / 10));
    expect_unreadable(name, "This is no picture.");
  }
}

TEST_F(ImageFile, RefusesATinyFileThatClaimsAHugeSize) {
  expect_unreadable("a.pfm", "PF\n100000 100000\n-1\n....", "claims 100000x100000");
  expect_unreadable("a.pfm", "PF\n-1 -1\n-1\n....", "claims -1x-1");
  expect_unreadable("a.pfm", "PF\n16000 16000\n-1\n....", "cut short");
  expect_unreadable("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 100000 +X 100000\n....", "claims 100000x100000");
}

}  // namespace
}  // namespace twinray
