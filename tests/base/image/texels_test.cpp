#include "base/image/texels.h"

#include <gmock/gmock.h>
#include <tbb/parallel_for.h>

#include <random>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/encoders.h"
#include "base/read_file.h"
#include "support/files.h"

namespace twinray {
namespace {

using namespace std::string_literals;
using test::Exr;
using test::Png;
using test::Webp;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

/// The samples as floats, once the layout has been checked.
std::vector<float> samples(Texels texels, TexelDepth depth, uint32_t channels) {
  EXPECT_EQ(texels.depth, depth);
  EXPECT_EQ(texels.channels, channels);
  const auto widen = [&](auto span) {
    EXPECT_EQ(span.size(), texels.width * texels.height * channels);
    return std::vector<float>(span.begin(), span.end());
  };
  if (depth == TexelDepth::byte) return widen(codecs::samples_of<uint8_t>(texels));
  return depth == TexelDepth::word ? widen(codecs::samples_of<uint16_t>(texels))
                                   : widen(codecs::samples_of<float>(texels));
}

template <typename File>
std::vector<float> decoded(const File& file, TexelDepth depth, uint32_t channels) {
  return samples(decode_texels(encode(file)), depth, channels);
}

/// The same 16x8 patch of orange in every format, by extension.
std::map<std::string, std::string> every_format() {
  Image image(16, 8);
  std::ranges::fill(image.pixels(), Rgb(1, 0.5f, 0));
  Webp webp{.width = 16, .is_lossy = true};
  for (int i = 0; i < 16 * 8; ++i) webp.rgba.insert(webp.rgba.end(), {255, 188, 0, 255});
  return {{".png", codecs::encode_png(image, {})}, {".jpg", codecs::encode_jpeg(image, {})},
          {".hdr", codecs::encode_hdr(image)},     {".exr", codecs::encode_exr(image, {})},
          {".pfm", codecs::encode_pfm(image)},     {".webp", encode(webp)}};
}

void expect_refusal(const std::string& bytes, const std::string& cause) {
  EXPECT_THAT([&] { decode_texels(bytes); }, ThrowsMessage<InputError>(HasSubstr(cause)));
}

TEST(Texels, EveryFormatIsKnownByItsContentsAndKeepsItsOwnEncoding) {
  for (const auto& [extension, bytes] : every_format()) {
    SCOPED_TRACE(extension);
    EXPECT_EQ(extension_of(bytes), extension);
    const Texels texels = decode_texels(bytes);
    EXPECT_EQ(std::tuple(texels.width, texels.height, texels.repaired), std::tuple(16, 8, 0));
    const bool is_real = extension == ".hdr" || extension == ".exr" || extension == ".pfm";
    const std::vector all = samples(texels, is_real ? TexelDepth::real : TexelDepth::byte, 4);
    const auto orange = is_real ? std::vector<float>{1, 0.5f, 0, 1} : std::vector<float>{255, 188, 0, 255};
    EXPECT_THAT(std::vector(all.end() - 4, all.end()), Pointwise(FloatNear(is_real ? 0 : 2), orange));
  }
}

TEST(Texels, DamagedTiffAndGifFilesGiveAnErrorOrAnImage) {
  std::mt19937 random(1);  // NOLINT(*-msc51-cpp,*-msc32-c,bugprone-random-generator-seed): the same damage each time.
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(test::source_folder() / "tests/cases")) {
    if (entry.path().extension() != ".tif" && entry.path().extension() != ".gif") continue;
    ++files;
    const std::string intact = read_file(entry.path());
    int refusals = 0;
    for (int round = 0; round < 500; ++round) {
      std::string bytes = intact.substr(0, round % 10 == 0 ? random() % intact.size() + 1 : intact.size());
      for (int change = 0; change < 3; ++change) bytes[random() % bytes.size()] = static_cast<char>(random());
      try {
        EXPECT_FALSE(decode_texels(bytes).bytes.empty());
      } catch (const InputError&) {
        ++refusals;
      }
    }
    EXPECT_GT(refusals, 0) << entry.path();
  }
  EXPECT_GE(files, 2);
}

TEST(Texels, BmpAndTgaAreReadAndCannotClaimMoreThanTheyHold) {
  const auto tga = [](const std::string& side) { return "\0\0\2\0\0\0\0\0\0\0\0\0"s + side + side + "\x18\0\3\2\1"s; };
  const std::string bmp = "BM\x1e\0\0\0\0\0\0\0\x1a\0\0\0\x0c\0\0\0\1\0\1\0\1\0\x18\0\3\2\1\0"s;
  for (const std::string& bytes : {tga("\1\0"s), bmp}) {
    EXPECT_THAT(samples(decode_texels(bytes), TexelDepth::byte, 4), ElementsAre(1, 2, 3, 255));
  }
  expect_refusal(tga("\0\x50"s), "cut short");
}

TEST(Texels, TgaThatLacksAnyOfItsPixelsIsRefused) {
  constexpr size_t header_size = 18;
  const std::string whole = "\0\0\2\0\0\0\0\0\0\0\0\0\x64\0\2\0\x18\0"s + std::string(100 * 2 * 3, 'x');
  EXPECT_EQ(decode_texels(whole).width, 100);
  for (size_t size = header_size + 1; size < whole.size(); ++size) expect_refusal(whole.substr(0, size), "cut short");
}

TEST(Texels, PngIsGreyOrRgbaFromTheTopRowDown) {
  constexpr auto byte = TexelDepth::byte;
  EXPECT_THAT(decoded(Png{2, PNG_COLOR_TYPE_GRAY, 8, {{1, 2}, {3, 4}}}, byte, 1), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(decoded(Png{4, PNG_COLOR_TYPE_GRAY, 2, {{0b00'01'10'11}}}, byte, 1), ElementsAre(0, 85, 170, 255));
  EXPECT_THAT(decoded(Png{1, PNG_COLOR_TYPE_GA, 8, {{9, 7}}}, byte, 4), ElementsAre(9, 9, 9, 7));
  EXPECT_THAT(decoded(Png{1, PNG_COLOR_TYPE_RGB, 8, {{1, 2, 3}}}, byte, 4), ElementsAre(1, 2, 3, 255));
  EXPECT_THAT(decoded(Png{1, PNG_COLOR_TYPE_RGBA, 8, {{200, 2, 3, 0}}}, byte, 4), ElementsAre(200, 2, 3, 0));
}

TEST(Texels, PngKeepsSixteenBits) {
  constexpr auto word = TexelDepth::word;
  const Png interlaced{.width = 1, .bits = 16, .rows = {{1, 2}, {3, 4}}, .interlace = PNG_INTERLACE_ADAM7};
  EXPECT_THAT(decoded(interlaced, word, 1), ElementsAre(0x102, 0x304));
  EXPECT_THAT(decoded(Png{1, PNG_COLOR_TYPE_RGB, 16, {{1, 2, 3, 4, 5, 6}}}, word, 4),
              ElementsAre(0x102, 0x304, 0x506, 0xffff));
}

TEST(Texels, PngPalettesAndTransparentColoursBecomeRgba) {
  Png indexed{2, PNG_COLOR_TYPE_PALETTE, 8, {{1, 0}}, {{1, 2, 3}, {4, 5, 6}}};
  EXPECT_THAT(decoded(indexed, TexelDepth::byte, 4), ElementsAre(4, 5, 6, 255, 1, 2, 3, 255));
  indexed.palette_alpha = {77};
  EXPECT_THAT(decoded(indexed, TexelDepth::byte, 4), ElementsAre(4, 5, 6, 255, 1, 2, 3, 77));
  const Png keyed{.width = 2, .rows = {{8, 9}}, .transparent_color = png_color_16{.gray = 9}};
  EXPECT_THAT(decoded(keyed, TexelDepth::byte, 4), ElementsAre(8, 8, 8, 255, 9, 9, 9, 0));
}

TEST(Texels, WebpKeepsStraightAlphaAndReadsAsAnImageToo) {
  const Webp webp{1, {255, 0, 188, 10, 4, 5, 6, 255}};
  EXPECT_THAT(decoded(webp, TexelDepth::byte, 4), ElementsAre(255, 0, 188, 10, 4, 5, 6, 255));
  const test::TemporaryFolder folder;
  EXPECT_LT(length(read_image(folder.write("a.webp", encode(webp))).at(0, 0) - Rgb(1, 0, 0.5028865f)), 1e-6f);
}

TEST(Texels, ExrIsReadAtAnyPrecisionAndCompression) {
  for (const Imf::PixelType type : {Imf::HALF, Imf::FLOAT}) {
    for (int method = 0; method < Imf::NUM_COMPRESSION_METHODS; ++method) {
      const Exr file{{{-3, 5}, {-3, 6}},
                     {{"R", {1, 1.5f}}, {"G", {2, 2.5f}}, {"B", {3, 3.5f}}},
                     type,
                     static_cast<Imf::Compression>(method)};
      EXPECT_THAT(decoded(file, TexelDepth::real, 4), ElementsAre(1, 2, 3, 1, 1.5f, 2.5f, 3.5f, 1)) << method;
    }
  }
}

TEST(Texels, ExrGivesItsDisplayWindow) {
  const Exr file{.window = {{-1, 0}, {0, 0}}, .channels = {{"Y", {1, 2}}}, .display_window = {{{0, 0}, {1, 0}}}};
  EXPECT_THAT(decoded(file, TexelDepth::real, 1), ElementsAre(2, 0));
}

TEST(Texels, HdrMayBeAsWideAsAnyImage) {
  Image image(20000, 2);
  std::ranges::fill(image.pixels(), Rgb(2));
  const Texels texels = decode_texels(codecs::encode_hdr(image));
  EXPECT_EQ(texels.width, 20000);
  EXPECT_EQ(samples(texels, TexelDepth::real, 4).at(4 * 39999), 2);
}

TEST(Texels, ExrWithLayersGivesItsMainLayer) {
  const auto red_of = [](std::initializer_list<const char*> names) {
    Exr file{{{0, 0}, {0, 0}}, {}};
    for (const char* name : names)
      file.channels.insert(file.channels.end(), {name, {static_cast<float>(file.channels.size())}});
    return decoded(file, TexelDepth::real, 4).at(0);
  };
  EXPECT_EQ(red_of({"albedo.R", "R"}), 1);
  EXPECT_EQ(red_of({"View.AO.R", "View.Combined.R", "View.Env.R"}), 1);
  EXPECT_EQ(red_of({"a.Z", "b.R", "c.R"}), 1);
}

TEST(Texels, ExrWithOneChannelIsGreyAndKeepsItsPremultipliedValues) {
  const Imath::Box2i pair({0, 0}, {1, 0});
  EXPECT_THAT(decoded(Exr{pair, {{"Y", {0.1f, 7}}}}, TexelDepth::real, 1), ElementsAre(0.1f, 7));
  EXPECT_THAT(decoded(Exr{pair, {{"Y", {1, 3}}, {"A", {0.25f, 0}}}}, TexelDepth::real, 4),
              ElementsAre(1, 1, 1, 0.25f, 3, 3, 3, 0));
  EXPECT_THAT(decoded(Exr{pair, {{"Z", {1, 2}}}}, TexelDepth::real, 1), ElementsAre(1, 2));
}

TEST(Texels, GreyPfmStaysGrey) {
  EXPECT_THAT(samples(decode_texels("Pf\n1 2\n1\n\x3f\x80\0\0\x40\0\0\0"s), TexelDepth::real, 1), ElementsAre(2, 1));
}

TEST(Texels, InvalidFloatsAreClampedAndCountedPerTexel) {
  Image image(3, 1);
  image.at(0, 0) = {NAN, -1, 2};
  image.at(1, 0) = {-0.0f, 1e18f, 1e-40f};
  image.at(2, 0) = {infinity, 2e18f, -infinity};
  for (const Texels& texels :
       {texels_of(image), decode_texels(codecs::encode_pfm(image)), decode_texels(codecs::encode_exr(image, {}))}) {
    EXPECT_THAT(samples(texels, TexelDepth::real, 4), ElementsAre(0, 0, 2, 1, 0, 1e18f, 1e-40f, 1, 1e18f, 1e18f, 0, 1));
    EXPECT_EQ(texels.repaired, 2);
  }
}

TEST(Texels, RefusesFilesThatAreCutShortOrSomethingElse) {
  expect_refusal("", "empty");
  expect_refusal("<svg>, which is a picture too", "not PNG, JPEG");
  EXPECT_THROW(extension_of("RIFF....WAVE"), InputError);
  for (const auto& [extension, bytes] : every_format()) {
    for (size_t size = 0; size + 4 < bytes.size(); ++size)
      EXPECT_THROW(decode_texels(bytes.substr(0, size)), InputError) << extension << " of " << size << " bytes";
  }
}

TEST(Texels, RefusesATinyFileThatClaimsAHugeSize) {
  auto files = every_format();
  const auto overwrite = [](std::string bytes, const std::string& mark, size_t offset, const std::string& size) {
    return bytes.replace(bytes.find(mark) + offset, size.size(), size);
  };
  expect_refusal(overwrite(files[".png"], "IHDR", 4, "\0\1\0\0\0\1\0\0"s), "claims 65536x65536");
  expect_refusal(overwrite(files[".jpg"], "\xff\xc0", 5, "\xff\xff\xff\xff"), "claims 65535x65535");
  expect_refusal(overwrite(files[".exr"], "dataWindow", 29, "\xff\xff\xff\x1f\xff\xff\xff\x1f"),
                 "claims 536870912x536870912");
  expect_refusal("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16385 +X 32768\n....", "claims 32768x16385");
  expect_refusal("PF\n65537 1\n-1\n....", "claims 65537x1");
  expect_refusal("PF\n65536 8192\n-1\n....", "cut short");
}

TEST(Texels, DecodingIsThreadSafe) {
  for (const auto& file : every_format()) {
    const Texels alone = decode_texels(file.second);
    tbb::parallel_for(0, 64, [&](int) { EXPECT_EQ(decode_texels(file.second).bytes, alone.bytes) << file.first; });
  }
}

}  // namespace
}  // namespace twinray
