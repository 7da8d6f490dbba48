#include "app/viewer/live/live_render.h"

#include <ranges>

#include "app/viewer/edit/navigation.h"
#include "app/viewer/live/preview.h"
#include "base/error.h"
#include "base/image/image_file.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray::viewer {
namespace {

Scene box_scene(uint32_t side = 48, uint32_t spp = 12) {
  return test::resized(test::scene_at("assets/cornell-box.json"), side, side, spp);
}

/// A LiveRender that the test steps itself.
struct Driver {
  explicit Driver(const Scene& scene, Device device = Device::cpu, const DeviceOptions& options = {}) : live(options) {
    request.device = device;
    show(scene);
  }

  void show(const Scene& scene) {
    request.scene = std::make_shared<const Scene>(scene);
    request.camera = scene.camera;
    send();
  }

  void send() { live.accept(request, ++serial); }

  Frame next_frame() {
    while (is_finite(live.seconds_until_work())) {
      if (std::optional<Frame> frame = live.step()) return *frame;
    }
    throw std::logic_error("the render came to rest with no frame");
  }

  Frame last_frame() {
    Frame frame = next_frame();
    while (is_finite(live.seconds_until_work())) frame = live.step().value_or(frame);
    return frame;
  }

  uint64_t pixels_differing_from(const Scene& scene) const {
    return count_differing_pixels(live.result().value().image, test::render(scene, Device::cpu));
  }

  LiveRender live;
  Request request;
  uint64_t serial = 0;
};

TWINRAY_ON_EACH_DEVICE(LiveRenderOn);

TEST_P(LiveRenderOn, AfterPreviewsAndEditsTheImageIsTheHeadlessOne) {
  Scene scene = box_scene(200, 2);
  Driver driver(scene, GetParam());
  const Frame first = driver.next_frame();
  EXPECT_GT(first.divisor, 1);
  EXPECT_FALSE(first.is_final);
  EXPECT_EQ(driver.live.result().has_value(), false) << "a preview is not for saving";
  EXPECT_EQ(std::holds_alternative<DevicePixels>(first.primary.pixels), GetParam() == Device::gpu);

  for (int step = 0; step < 3; ++step) {
    scene.camera = orbit(scene.camera, {4, 1});
    scene.add_node({.transform = Pose{.translate = {0, 0.5 * step, 0.5}}, .shape = Box{Vec3(0.2f)}});
    driver.show(scene);
    EXPECT_EQ(driver.next_frame().serial, driver.serial);
  }
  const Frame last = driver.last_frame();
  EXPECT_TRUE(last.is_final);
  EXPECT_EQ(last.upload.report.uploaded_bytes > 0, GetParam() == Device::gpu);
  EXPECT_EQ(driver.pixels_differing_from(scene), 0);
}

TEST_P(LiveRenderOn, AGuidedSceneIsShownBeforeTrainingAndEndsAsTheHeadlessImage) {
  Scene scene = box_scene(24, 6);
  scene.settings.guiding = Guiding::on;
  Driver driver(scene, GetParam());
  for (int step = 0; step < 2; ++step) {
    const Frame first = driver.next_frame();
    EXPECT_TRUE(first.primary.progress.is_training);
    EXPECT_FALSE(first.is_final);
    EXPECT_TRUE(driver.last_frame().is_final);
    EXPECT_EQ(driver.pixels_differing_from(scene), 0);
    scene.camera = orbit(scene.camera, {4, 1});
    driver.show(scene);
  }
}

TEST_P(LiveRenderOn, DenoisesAsRenderDoes) {
  const Scene scene = box_scene(40, 4);
  Renderer headless(Device::cpu);
  headless.update(scene, {.keeps_variance = true});
  headless.render();

  Driver driver(scene, GetParam());
  driver.last_frame();
  driver.request.denoises = true;
  driver.send();
  EXPECT_TRUE(driver.last_frame().is_final);
  EXPECT_EQ(count_differing_pixels(driver.live.result().value().image, headless.denoised()), 0);
  EXPECT_GT(driver.pixels_differing_from(scene), 0);
}

TEST_P(LiveRenderOn, ADraggedMeshHasTheBitsOfOneThatWasPutThere) {
  // Far from the origin, rounding takes the area from the small triangles; on the way back they regain it.
  Scene scene = box_scene(40, 1);
  scene.add_node({.transform = Pose{.translate = {0, 9, 0}}, .shape = test::share(test::globe(40, 40))});
  const NodeId id = scene.add_node({.shape = test::share(test::triangle_soup(1500, 0.1f))});
  Driver driver(scene, GetParam());
  for (const Pose& pose : {Pose{{0, 1, 0}}, Pose{{0.3f, 1.1f, -0.2f}}, Pose{{4e5f, 4e5f, 0}}, Pose{{-0.4f, 1, 0}},
                           Pose{{4e5f, 4e5f, 0}, {0, 40, 0}}, Pose{{0, 1, 0.1f}, {0, 40, 0}}}) {
    Node node = scene.node(id);
    node.transform = pose;
    scene.set_node(id, node);
    driver.show(scene);
    driver.last_frame();
    EXPECT_EQ(driver.pixels_differing_from(scene), 0);
  }
}

TEST_P(LiveRenderOn, StepsThatAreInterruptedChangeNoBit) {
  const Scene scene = box_scene(96, 40);
  Driver driver(scene, GetParam());
  uint32_t polls = 0;
  for (int step = 0; step < 200 && is_finite(driver.live.seconds_until_work()); ++step)
    driver.live.step([&] { return ++polls % 5 == 0; });
  while (is_finite(driver.live.seconds_until_work())) driver.live.step();
  EXPECT_GT(polls, 0);
  EXPECT_EQ(driver.pixels_differing_from(scene), 0);
}

TEST_P(LiveRenderOn, ARegionHasTheBitsOfThatPartOfTheImage) {
  const Scene scene = box_scene(40, 3);
  Driver driver(scene, GetParam());
  driver.request.mode.region = Region{{0.25f, 0.5f}, {0.5f, 1}};
  driver.send();
  const HostPixels shown = std::get<HostPixels>(driver.last_frame().primary.pixels);
  const Image whole = test::render(scene, Device::cpu);
  for (uint32_t y = 20; y < 40; ++y) {
    for (uint32_t x = 10; x < 20; ++x) ASSERT_EQ(shown->at(x, y), whole.at(x, y));
  }
  const auto is_preview = [&](uint32_t x) { return !is_zero(shown->at(x, 15)); };
  EXPECT_GT(std::ranges::count_if(std::views::iota(0U, 40U), is_preview), 20);
  driver.request.mode = {};
  driver.send();
  driver.last_frame();
  EXPECT_EQ(driver.pixels_differing_from(scene), 0);
}

TEST_P(LiveRenderOn, EveryPassAndTheSolidViewCanBeShownAndLeft) {
  const Scene scene = box_scene(16, 2);
  Driver driver(scene, GetParam());
  const auto show = [&](const ViewMode& mode) {
    driver.request.mode = mode;
    driver.send();
    return driver.last_frame();
  };
  for (const AovInfo& info : aov_table)
    EXPECT_EQ(show({.pass = info.aov, .light_group = "default"}).pass_values->width(), 16) << name_of(info.aov);
  EXPECT_GT(show({.pass = Aov::normal}).pass_values->at(0, 8).x, 0.9) << "the left wall faces right";

  Scene solid = scene;
  solid.settings.debug_view = DebugView::solid;
  EXPECT_FALSE(show({.is_solid = true}).shows_radiance);
  EXPECT_EQ(driver.pixels_differing_from(solid), 0);
  show({});
  EXPECT_EQ(driver.pixels_differing_from(scene), 0);
}

TEST(LiveRender, WithPreviewsOffEveryFrameHasFullResolution) {
  Driver driver(box_scene(200, 1));
  driver.request.drops_resolution = false;
  driver.send();
  EXPECT_EQ(std::get<HostPixels>(driver.next_frame().primary.pixels)->width(), 200);
}

TEST(LiveRender, StartingToDenoiseKeepsTheSamples) {
  Driver driver(box_scene());
  const Progress finished = driver.last_frame().primary.progress;
  driver.request.denoises = true;
  driver.send();
  const Frame next = driver.next_frame();
  EXPECT_TRUE(next.is_final);
  EXPECT_EQ(next.primary.progress.seconds, finished.seconds) << "nothing is traced";
}

TEST(LiveRender, ExposureAndMoreSamplesKeepWhatThereIs) {
  Scene scene = box_scene();
  Driver driver(scene);
  const Progress finished = driver.last_frame().primary.progress;

  scene.display.exposure = 2;
  driver.show(scene);
  EXPECT_EQ(driver.next_frame().primary.progress.seconds, finished.seconds) << "nothing is traced";
  scene.settings.spp = 20;
  driver.show(scene);
  const Frame next = driver.next_frame();
  EXPECT_GE(next.primary.progress.samples, finished.samples);
  if (!next.is_final) driver.last_frame();  // With many cores, one step is enough.
  EXPECT_EQ(driver.pixels_differing_from(scene), 0);
}

TEST(LiveRender, APauseStopsOnceEveryPixelHasASample) {
  Driver driver(box_scene());
  driver.request.is_paused = true;
  driver.send();
  EXPECT_EQ(driver.last_frame().primary.progress.complete_spp, 1);
  EXPECT_FALSE(driver.live.result()->progress.is_complete());

  driver.request.is_paused = false;
  driver.send();
  EXPECT_TRUE(driver.last_frame().is_final);
}

TEST(LiveRender, APickNamesTheShapeAtThePoint) {
  const Scene scene = box_scene();
  const Driver driver(scene);
  const auto name_at = [&](Vec2 point) { return label_of(scene, driver.live.pick(point).path.back()); };
  EXPECT_EQ(name_at({0.05f, 0.5f}), "left");
  EXPECT_EQ(name_at({0.95f, 0.5f}), "right");
  EXPECT_EQ(name_at({0.65f, 0.85f}), "short block");
  EXPECT_THAT(driver.live.pick({-1, 0.5f}).path, testing::IsEmpty());
}

TEST(LiveRender, ASceneThatCannotBeRenderedIsSurvived) {
  const Scene good = box_scene();
  Scene bad = good;
  bad.add_node({.transform = Pose{.scale = Vec3(1e9f)}, .shape = Sphere{10}});
  Driver driver(good);
  EXPECT_THROW(driver.show(bad), InputError);
  EXPECT_FALSE(is_finite(driver.live.seconds_until_work()));
  driver.show(good);
  driver.last_frame();
  EXPECT_EQ(driver.pixels_differing_from(good), 0);
}

TEST(LiveRender, AMissingGpuCostsNoSamples) {
  if (!find_gpu_problem()) GTEST_SKIP() << "the GPU works";
  Driver driver(box_scene());
  const double seconds = driver.last_frame().primary.progress.seconds;
  driver.request.device = Device::gpu;
  EXPECT_THROW(driver.send(), DeviceError);
  driver.request.device = Device::cpu;
  driver.send();
  EXPECT_EQ(driver.next_frame().primary.progress.seconds, seconds);
}

TEST_P(LiveRenderOn, ASecondRendererHasTheSameSamplesInEveryFrame) {
  const Scene scene = box_scene(48, 40);
  Driver driver(scene);
  driver.last_frame();
  driver.request.secondary = GetParam();
  driver.send();

  Frame frame = driver.next_frame();
  EXPECT_EQ(frame.primary.progress.complete_spp, 1) << "both begin again";
  for (;; frame = driver.next_frame()) {
    EXPECT_EQ(frame.secondary.value().progress.rays, frame.primary.progress.rays);
    EXPECT_EQ(frame.difference->differing_pixels, 0);
    if (frame.is_final) break;
    std::swap(driver.request.device, *driver.request.secondary);
    driver.send();
  }
  EXPECT_EQ(driver.pixels_differing_from(scene), 0);
}

TEST(LiveRender, AReferenceIsComparedInItsOwnPrecision) {
  Scene scene = box_scene();
  scene.display = {.exposure = 1, .tone_curve = ToneCurve::filmic};
  Image image = test::render(scene, Device::cpu);
  const test::TemporaryFolder folder;
  Driver driver(scene);
  const auto compare_as = [&](const char* name, const Image& reference) {
    write_image(folder.path() / name, reference, scene.display);
    driver.request.reference = std::make_shared<const Reference>(read_reference(folder.path() / name));
    driver.send();
    return driver.last_frame().difference;
  };
  EXPECT_EQ(compare_as("same.exr", image)->differing_pixels, 0);
  EXPECT_EQ(compare_as("same.png", image)->differing_pixels, 0);
  EXPECT_EQ(compare_as("small.exr", Image(3, 2)), nullptr);

  image.at(20, 30).y = std::nextafter(image.at(20, 30).y, infinity);
  image.at(24, 10) += 1.0f;
  EXPECT_EQ(compare_as("other.png", image)->differing_pixels, 1);
  const auto difference = compare_as("other.exr", image);
  EXPECT_EQ(difference->differing_pixels, 2);
  EXPECT_GT(difference->errors.at(20, 30).y, 0);
  EXPECT_NEAR(difference->max_error, 1, 1e-6);
}

TEST(Difference, ATransparentRenderEqualsItsOwnFiles) {
  Image image(2, 1);
  image.at(0, 0) = Rgb(0.1f, 0.2f, 0.05f);
  std::ranges::copy(std::array{0.25f, 0.0f}, image.add_alpha().begin());
  const test::TemporaryFolder folder;
  for (const char* name : {"own.png", "own.exr"}) {
    write_image(folder.path() / name, image);
    EXPECT_EQ(difference_from(read_reference(folder.path() / name), image, {})->differing_pixels, 0) << name;
  }
}

TEST(Difference, ANanOrASignOfZeroIsADifference) {
  Image a(3, 1);
  Image b(3, 1);
  a.at(0, 0).x = b.at(0, 0).x = std::numeric_limits<float>::quiet_NaN();
  a.at(1, 0).z = -0.0f;
  EXPECT_EQ(difference_between(a, b).differing_pixels, 2);
  EXPECT_EQ(difference_between(a, b).max_error, infinity);
}

TEST(Preview, TheDivisorSuitsTheSpeedAndDoesNotFlicker) {
  constexpr uint64_t pixels = 1920 * 1080;
  constexpr double whole_frames = pixels / seconds_per_frame;
  EXPECT_EQ(preview_divisor(pixels, 2 * whole_frames, 12), 1);
  EXPECT_EQ(preview_divisor(pixels, whole_frames / 15, 1), 4);
  EXPECT_EQ(preview_divisor(pixels, whole_frames / 17, 4), 4);
  EXPECT_EQ(preview_divisor(pixels, 1, 1), 40) << "some picture is always left";
}

TEST(Preview, ThePreviousFrameFillsOnlyPixelsWithNoSample) {
  Image previous(2, 1);
  previous.at(0, 0) = Rgb(1);
  previous.at(1, 0) = Rgb(2);
  Image image(4, 2);
  fill_from_previous_frame(image, 3, previous);
  const std::vector<Rgb> pixels(image.pixels().begin(), image.pixels().end());
  EXPECT_EQ(pixels, (std::vector{Rgb(0), Rgb(0), Rgb(0), Rgb(2), Rgb(1), Rgb(1), Rgb(2), Rgb(2)}));
}

using LiveRenderOnGpu = test::GpuTest;

TEST_F(LiveRenderOnGpu, SwitchingKeepsTheSamplesAndTheBits) {
  const Scene scene = box_scene(96, 3000);
  Driver driver(scene, Device::gpu);
  driver.request.is_paused = true;
  driver.send();
  uint64_t samples = driver.last_frame().primary.progress.samples;
  driver.request.is_paused = false;
  for (const Device device : {Device::cpu, Device::gpu, Device::cpu}) {
    driver.request.device = device;
    driver.send();
    const Frame frame = driver.next_frame();
    EXPECT_EQ(frame.primary.device, device);
    EXPECT_GT(frame.primary.progress.samples, samples);
    samples = frame.primary.progress.samples;
    EXPECT_FALSE(frame.is_final);
  }
  driver.request.device = Device::gpu;
  driver.send();
  driver.last_frame();
  EXPECT_EQ(driver.pixels_differing_from(scene), 0);
}

TEST_F(LiveRenderOnGpu, ASceneThatDoesNotFitCarriesOnOnTheCpu) {
  const Scene scene = box_scene();
  Driver driver(scene, Device::cpu, {.gpu_memory = 1000});
  driver.next_frame();
  driver.request.device = Device::gpu;
  EXPECT_THROW(driver.send(), DeviceError);
  EXPECT_EQ(driver.live.device(), Device::cpu);
  driver.last_frame();
  EXPECT_EQ(driver.pixels_differing_from(scene), 0);
}

TEST_F(LiveRenderOnGpu, AFailureToShareATextureDoesNotStopRendering) {
  const Scene scene = box_scene();
  Driver driver(scene, Device::gpu);
  driver.next_frame();
  EXPECT_THROW(cuda::share_texture(1), DeviceError) << "this thread has no OpenGL context";
  driver.request.leaves_frames_on_gpu = false;
  driver.send();
  EXPECT_EQ(count_differing_pixels(*std::get<HostPixels>(driver.last_frame().primary.pixels),
                                   test::render(scene, Device::cpu)),
            0);
}

}  // namespace
}  // namespace twinray::viewer
