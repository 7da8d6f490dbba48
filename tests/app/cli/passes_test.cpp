#include "app/cli/program.h"
#include "app/session/renderer/aovs.h"
#include "base/image/codecs.h"
#include "base/read_file.h"

namespace twinray::test {
namespace {

class Passes : public ProgramTest {
 protected:
  /// The left of the view is a wall at 1 m, whose edge runs through the middle of a pixel; the rest is a wall at 3 m.
  Passes() {
    folder.write("walls.json", R"({
      "camera": {"position": [0, 0, 1], "look_at": [0, 0, 0], "fov": 90}, "render": {"width": 8, "height": 8, "spp": 64},
      "environment": {"color": 1}, "materials": {"red": {"color": [0.5, 0.25, 0]}, "fog": {"type": "dielectric", "ior": 1}},
      "nodes": [
        {"name": "near \"wall\"", "shape": {"type": "quad", "size": 4}, "rotate": [90, 0, 0], "translate": [-1.9375, 0, 0], "material": "red"},
        {"name": "far", "shape": {"type": "quad", "size": [9, 3]}, "rotate": [-90, 0, 0], "translate": [0, -1.5, -2]},
        {"shape": {"type": "box", "size": [9, 9, 0.1]}, "translate": [0, 0, 0.5], "material": "fog"}]})");
  }

  codecs::ExrHeader header_of(const std::string& name) const {
    return codecs::decode_exr_header(read_file(at(name)), {99, 9999});
  }

  std::vector<kernel::AovPixel> aov_pixels_in(const std::string& name) const {
    const codecs::ExrHeader header = header_of(name);
    AovImages images(header.width * header.height);
    for (const kernel::AovSlice slice : slices_of(data_aovs())) images.add(slice);
    codecs::decode_exr_channels(read_file(at(name)), channels_of(data_aovs(), images));
    std::vector<kernel::AovPixel> aov_pixels(images.pixels());
    for (size_t pixel = 0; pixel < aov_pixels.size(); ++pixel) aov_pixels[pixel] = images.at(pixel);
    return aov_pixels;
  }

  double relative_error(const std::string& arguments, const Image& reference) const {
    stats_of(arguments + " -o a.pfm");
    const Image image = read_image(at("a.pfm"));
    double total = 0;
    for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel) {
      const Rgb expected = reference.pixels()[pixel];
      total += mean(square_of(image.pixels()[pixel] - expected) / (square_of(expected) + 0.01f));
    }
    return total / static_cast<double>(image.pixels().size());
  }

  static Rgb square_of(Rgb color) { return color * color; }
};

TEST_F(Passes, HaveTheUsualNamesAndTheirKnownValues) {
  stats_of("walls.json --cpu --passes all -o a.exr -o a.{pass}.pfm");
  const codecs::ExrHeader header = header_of("a.exr");
  EXPECT_THAT(
      header.channels,
      testing::UnorderedElementsAre(
          "R", "G", "B", "A", "Z", "N.X", "N.Y", "N.Z", "P.X", "P.Y", "P.Z", "UV.U", "UV.V", "albedo.R", "albedo.G",
          "albedo.B", "variance.R", "variance.G", "variance.B", "object.id", "material.id", "samples.count",
          "denoising_albedo.R", "denoising_albedo.G", "denoising_albedo.B", "denoising_normal.X", "denoising_normal.Y",
          "denoising_normal.Z", "flow.X", "flow.Y", "backward_flow.X", "backward_flow.Y", "object_position.X",
          "object_position.Y", "object_position.Z", "camera_normal.X", "camera_normal.Y", "camera_normal.Z",
          "roughness.Y", "metallic.Y", "instance.id", "class.id"));
  EXPECT_EQ(json_at(header.metadata.at("twinray:names"), "/objects/1"), R"("near \"wall\"")");
  EXPECT_EQ(json_at(header.metadata.at("twinray:names"), "/materials/2"), R"("red")");
  EXPECT_EQ(json_at(header.metadata.at("twinray:settings"), "/spp"), "64");

  const auto camera = [&](const char* pointer) {
    return std::stod(json_at(header.metadata.at("twinray:camera"), pointer));
  };
  const std::vector<kernel::AovPixel> aov_pixels = aov_pixels_in("a.exr");
  const Image depths = read_image(at("a.depth.pfm"));
  for (uint32_t pixel = 0; pixel < aov_pixels.size(); ++pixel) {
    SCOPED_TRACE(pixel);
    const auto [x, y] = std::pair(pixel % 8, pixel / 8);
    const kernel::AovPixel& it = aov_pixels[pixel];
    const uint32_t object = x < 4 ? 1 : (y >= 4 ? 2 : 0);
    EXPECT_EQ(it.object, object);
    EXPECT_EQ(it.material, (std::array{0, 2, 1}[object]));
    EXPECT_FLOAT_EQ(it.depth, (std::array{0.0f, 1.0f, 3.0f}[object]));
    EXPECT_EQ(depths.pixels()[pixel], Rgb(it.depth));
    EXPECT_EQ(it.samples, 64);
    EXPECT_EQ(it.alpha, object > 0 ? 1 : (x == 4 ? 0.25f : 0));
    EXPECT_EQ(it.normal, Vec3(0, 0, object > 0 ? 1 : 0)) << "both walls, though the far one faces away";
    if (object != 1) continue;
    EXPECT_EQ(it.albedo, Rgb(0.5f, 0.25f, 0));
    EXPECT_NEAR(it.position.x, camera("/camera_to_world/0/0") * (x - camera("/cx")) / camera("/fx"), 1e-5);
    EXPECT_NEAR(it.position.y, camera("/camera_to_world/1/1") * (y - camera("/cy")) / camera("/fy"), 1e-5);
    EXPECT_NEAR(it.uv.x, (it.position.x + 3.9375) / 4, 1e-5);
  }
  // A quarter of this pixel is the wall, which has no blue, and the rest is the sky.
  EXPECT_NEAR(aov_pixels[4].variance.z, 0.25 * 0.75 / 63, 1e-6);
  expect_refusal("walls.json --passes depth -o a.png", 2, "--passes needs an output that is an .exr");
  expect_refusal("walls.json --passes depth,z", 2, "must be none, or a list of all, lighting, alpha, ");
}

TEST_F(Passes, AdaptiveSamplingStopsTheCleanPixelsAtFixedCounts) {
  stats_of("scene.json --cpu --size 48x36 --spp 100 --noise-threshold 0.01 --passes all -o a.exr");
  const std::vector<kernel::AovPixel> aov_pixels = aov_pixels_in("a.exr");
  const Image image = read_image(at("a.exr"));
  EXPECT_EQ(aov_pixels.front().samples, 16) << "the sky";
  for (const uint32_t count : {16U, 100U}) {
    stats_of("scene.json --cpu --size 48x36 -o b.pfm --spp " + std::to_string(count));
    const Image uniform = read_image(at("b.pfm"));
    EXPECT_GT(std::ranges::count(aov_pixels, count, &kernel::AovPixel::samples), 0);
    for (size_t pixel = 0; pixel < aov_pixels.size(); ++pixel) {
      ASSERT_THAT(aov_pixels[pixel].samples, testing::AnyOf(16, 24, 32, 48, 64, 96, 100));
      ASSERT_TRUE(aov_pixels[pixel].samples != count || image.pixels()[pixel] == uniform.pixels()[pixel]);
    }
  }
}

TEST_F(Passes, DenoisingCutsTheErrorAndLeavesACleanImageAlone) {
  folder.write("box.json", read_file(source_folder() / "assets/cornell-box.json"));
  const std::string job = "box.json --cpu --size 64x64 ";
  stats_of(job + "--spp 256 --seed 1 -o reference.pfm");
  const Image reference = read_image(at("reference.pfm"));
  EXPECT_LT(relative_error(job + "--spp 4 --denoise", reference), relative_error(job + "--spp 4", reference) / 2);

  stats_of("walls.json --cpu --max-bounces 0 --crop 3x8+5+0 -o clean.pfm");
  EXPECT_LT(relative_error("walls.json --cpu --max-bounces 0 --crop 3x8+5+0 --denoise", read_image(at("clean.pfm"))),
            1e-10);
}

TEST_F(Passes, OpenImageDenoiseCutsTheErrorOnEveryDevice) {
  folder.write("box.json", read_file(source_folder() / "assets/cornell-box.json"));
  const std::string job = "box.json --size 64x64 ";
  if (render(job + "--spp 1 --denoiser oidn").errors.find("no Open Image Denoise") != std::string::npos)
    GTEST_SKIP() << "this build has no Open Image Denoise";
  stats_of(job + "--spp 256 --seed 1 -o reference.pfm");
  const Image reference = read_image(at("reference.pfm"));
  for (const char* device : {"--cpu", ""}) {
    const std::string noisy = job + "--spp 4 " + device;
    EXPECT_LT(relative_error(noisy + " --denoiser oidn", reference), relative_error(noisy, reference) / 2) << device;
  }
}

TEST_F(Passes, DenoisingGuidesSeeThroughMirrorsAndGlass) {
  folder.write("mirror.json", R"({
    "camera": {"position": [0, 4, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 5},
    "render": {"width": 2, "height": 2, "spp": 4}, "environment": {"color": 1},
    "materials": {"mirror": {"type": "conductor", "color": 1}, "glass": {"type": "dielectric"}, "red": {"color": [0.8, 0, 0]}},
    "nodes": [{"shape": {"type": "box", "size": [2, 0.1, 2]}, "material": "glass", "translate": [0, 2, 0]},
              {"shape": {"type": "quad", "size": 2}, "material": "mirror", "rotate": [0, 0, -45]},
              {"shape": {"type": "quad", "size": 2}, "material": "red", "translate": [2, 0, 0], "rotate": [0, 0, 90]}]})");
  stats_of("mirror.json --cpu --passes albedo,denoising_albedo,denoising_normal -o m.{pass}.pfm");
  EXPECT_EQ(read_image(at("m.albedo.pfm")).at(0, 0), Rgb(1));
  const Rgb albedo = read_image(at("m.denoising_albedo.pfm")).at(0, 0);
  EXPECT_GT(albedo.x, 0.4f);
  EXPECT_LT(albedo.y, 0.05f);
  EXPECT_LT(read_image(at("m.denoising_normal.pfm")).at(0, 0).x, -0.5f) << "the red wall faces -X";
}

TEST_F(Passes, DenoisingSmoothsTheAlphaOfABlurredSilhouette) {
  folder.write("ball.json", R"({
    "camera": {"position": [0, 0, 4], "look_at": [0, 0, 0], "aperture": 0.5, "focus_distance": 2},
    "render": {"width": 48, "height": 48, "transparent": true}, "environment": {"color": 1},
    "nodes": [{"shape": {"type": "sphere", "radius": 0.7}}]})");
  const auto alpha_of = [&](const std::string& flags) {
    stats_of("ball.json --cpu --passes all -o ball.exr " + flags);
    return aov_pixels_in("ball.exr");
  };
  const std::vector converged = alpha_of("--spp 1024 --seed 1");
  const auto error_of = [&](const std::string& flags) {
    const std::vector alpha = alpha_of("--spp 8 " + flags);
    double error = 0;
    for (size_t pixel = 0; pixel < converged.size(); ++pixel)
      error += square(alpha.at(pixel).alpha - converged[pixel].alpha);
    return error;
  };
  EXPECT_LT(error_of("--denoise"), error_of("") * 0.6);
}

TEST_F(Passes, DenoisingKeepsAWiresLightOnTheWire) {
  folder.write("wire.json", R"({
    "camera": {"position": [0, 0, 4], "look_at": [0, 0, 0]}, "render": {"width": 16, "height": 16, "spp": 8},
    "materials": {"hot": {"color": 0, "emission": 50}},
    "nodes": [{"shape": {"type": "box", "size": [0.04, 2, 0.04]}, "rotate": [0, 0, 20], "material": "hot"}]})");
  stats_of("wire.json --cpu --denoise --passes all -o wire.exr");
  const Image image = read_image(at("wire.exr"));
  const std::vector aov_pixels = aov_pixels_in("wire.exr");
  Vec2 light(0);  // On the background, and on the wire.
  float emitted = 0;
  for (size_t pixel = 0; pixel < aov_pixels.size(); ++pixel) {
    light[aov_pixels[pixel].alpha > 0 ? 1 : 0] += image.pixels()[pixel].x;
    emitted += 50 * aov_pixels[pixel].alpha;
  }
  EXPECT_EQ(light.x, 0);
  EXPECT_GT(emitted, 50);
  EXPECT_NEAR(light.y, emitted, 0.05 * emitted);
}

}  // namespace
}  // namespace twinray::test
