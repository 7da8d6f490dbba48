#include <glad/gl.h>

#include <csignal>
#include <thread>

#include "app/viewer/edit/navigation.h"
#include "app/viewer/ui/platform/window.h"
#include "app/viewer/window_fixture.h"
#include "base/image/image_file.h"
#include "base/read_file.h"
#include "support/gpu_skipping.h"

namespace twinray::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Returns a string that stays the same only while every thread of the process sleeps.
std::string activity_of(pid_t process) {
  std::string counters;
  for (const auto& thread : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", process))) {
    std::ifstream status(thread.path() / "status");
    for (std::string line; std::getline(status, line);) {
      if (line.find("ctxt_switches") != std::string::npos) counters += line;
      if (line.starts_with("State:\tR"))
        counters += std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());
    }
  }
  return counters;
}

TEST_F(WindowTest, AClickedPixelShowsItsPathsUntilTheSceneChanges) {
  constexpr Color ray{0x4f, 0xd8, 0xff};
  open();
  ASSERT_TRUE(shows(saved()));
  press("p");
  click(image_area().center() + Vec2(40, -30));
  EXPECT_TRUE(image_area().contains(locate(ray, &Layout::viewport)));
  EXPECT_TRUE(lacks(outline, &Layout::viewport));
  press("equal");
  EXPECT_TRUE(lacks(ray, &Layout::viewport));
}

TEST_F(WindowTest, ItRendersSavesAndExitsOrSaysWhyNot) {
  launch("scene.json --cpu --size 64x48 --spp 5 -o out.exr --stats stats.json --exit-when-done");
  ASSERT_EQ(program->finish(), 0);
  const Image expected = render(resized(saved(), 64, 48, 5), Device::cpu);
  EXPECT_EQ(count_differing_pixels(read_image(at("out.exr")), expected), 0);
  EXPECT_THAT(read_file(at("stats.json")), HasSubstr(image_hash(expected)));
  EXPECT_THAT(read_file(at("out.exr")), AllOf(HasSubstr("camera_to_world"), HasSubstr(R"("spp": 5)")));

  const auto expect_refusal = [&](const std::string& arguments, int status, const std::string& text) {
    launch(arguments);
    EXPECT_EQ(program->finish(), status) << arguments;
    EXPECT_THAT(program->log(), AllOf(HasSubstr("error: "), HasSubstr(text)));
  };
  expect_refusal("missing.json --cpu", 2, "missing.json");
  expect_refusal("scene.json --cpu --reference missing.exr", 2, "missing.exr");
  expect_refusal("--ui-scale 9", 2, "--ui-scale must be");
  expect_refusal("scene.json --cpu -o missing/out.png", 4, "missing");
  if (find_gpu_problem()) expect_refusal("scene.json --gpu", 3, "the GPU cannot be used");
  desktop.reset();
  expect_refusal("scene.json", 3, "use `render`");
}

TEST_F(WindowTest, NavigatingResizingAndIdling) {
  open();
  Scene scene = saved();
  const Camera own = scene.camera;
  ASSERT_TRUE(shows(scene));

  const Vec2 sky = image_area().corner + 40.0f;
  drag(sky, {100, 50}, 2);
  scene.camera = viewer::orbit(scene.camera, {30, 15});
  EXPECT_TRUE(shows(scene)) << "after orbiting";
  desktop->xdotool("keydown shift");
  drag(sky, {64, 0});
  desktop->xdotool("keyup shift click 5");
  scene.camera = viewer::dolly(viewer::pan(scene.camera, Vec2(64, 0) / image_area().size, 16.0 / 9), 1 / 0.88);
  EXPECT_TRUE(shows(scene)) << "after panning and zooming";
  EXPECT_TRUE(is_titled("scene.json"));

  press("n");
  scene.camera = scene.cameras.at(0).camera;
  EXPECT_TRUE(shows(scene)) << "through the named camera";

  // Flying backwards shrinks the ball until the sky shows at a point that it covered.
  press("0");
  scene.camera = own;
  ASSERT_TRUE(shows(scene));
  const Vec2 rim = image_area().center() - Vec2(60, 0);
  desktop->xdotool("mousedown 3 keydown s");
  EXPECT_TRUE(eventually([&] { return desktop->screenshot().at(rim)[1] > 100; }));
  desktop->xdotool("keyup s mouseup 3 key ctrl+alt+0 key ctrl+s");
  ASSERT_TRUE(prints("Saved scene.json"));
  scene = saved();
  EXPECT_GT(scene.camera.position->z, 6);
  EXPECT_TRUE(shows(scene)) << "after flying";

  for (const uint32_t side : {1, 60}) {
    desktop->resize(side, side);
    press("equal");
    EXPECT_TRUE(is_titled("*scene.json"));
    press("ctrl+z");
    EXPECT_TRUE(is_titled("scene.json"));
  }
  desktop->resize(1160, 980);
  EXPECT_TRUE(shows(scene)) << "after resizing";

  EXPECT_TRUE(eventually([&] {
    const std::string before = activity_of(program->id());
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return activity_of(program->id()) == before;
  })) << "it never goes to sleep";
  press("ctrl+q");
  EXPECT_EQ(program->finish(), 0);
}

TEST_F(WindowTest, SelectingEditingUndoingAndSaving) {
  open();
  const Scene original = saved();
  ASSERT_TRUE(shows(original));
  const Vec2 center = image_area().center();
  click(center - Vec2(40, 0));
  EXPECT_LT(glm::distance(locate(outline, &Layout::viewport), center), 3) << "the outline goes round the ball";
  locate(highlight, &Layout::tree);

  // The green of the material's colour is the second number to the right of its swatch.
  click(locate({255, 0, 0}, &Layout::inspector) + Vec2(88, 0));
  desktop->xdotool("type 0.75");
  press("Return o");
  Scene edited = original;
  edited.set_material(*edited.node(edited.node(Scene::root).children[0]).material,
                      {.bsdf_params = Diffuse{Rgb(1, 0.75f, 0)}});
  EXPECT_TRUE(shows(edited));
  EXPECT_TRUE(is_titled("*scene.json"));
  press("ctrl+z");
  EXPECT_TRUE(shows(original));
  EXPECT_TRUE(is_titled("scene.json"));
  press("ctrl+shift+z o");

  // The gizmo's X arrow, whatever the cursor does in Y; then a move by keys that is cancelled.
  drag(center + Vec2(60, 0), {-160, 25});
  desktop->xdotool("key g mousemove_relative 50 50 key Escape key ctrl+s");
  ASSERT_TRUE(prints("Saved scene.json"));
  const Scene moved = saved();
  const Node& ball = moved.node(moved.node(Scene::root).children[0]);
  const Vec3 position = std::get<Pose>(ball.transform).translate;
  EXPECT_NEAR(position.x, -160 * 2 * 6 * std::tan(20 * pi / 180) / image_area().size.y, 0.01);
  EXPECT_EQ(position, Vec3(position.x, 0, 0));
  EXPECT_EQ(ball.name, "ball %n##1");
  EXPECT_EQ(moved.material(*ball.material), (Material{"red %s##", Diffuse{Rgb(1, 0.75f, 0)}}));

  // A copy of the ball goes upwards, the box is deleted, and the first thing in the Add menu is added.
  desktop->xdotool("key shift+d key y mousemove_relative -- 0 -100 click 1 key Escape");
  EXPECT_TRUE(lacks(outline, &Layout::viewport));
  click(center + Vec2(210, 0));
  EXPECT_GT(locate(outline, &Layout::viewport).x, center.x + 150);
  desktop->xdotool("key Delete key shift+a mousemove_relative 40 50 click 1");
  EXPECT_TRUE(eventually([&] { return glm::distance(locate(outline, &Layout::viewport), center) < 3; }));

  desktop->ask_to_close();
  EXPECT_TRUE(lacks(outline, &Layout::viewport)) << "a question dims the window";
  press("Escape");
  locate(outline, &Layout::viewport);
  press("ctrl+q Return");
  EXPECT_EQ(program->finish(), 0);
  const Scene last = saved();
  std::vector<std::string> names;
  for (const NodeId id : last.node(Scene::root).children) names.push_back(last.node(id).name);
  ASSERT_THAT(names, testing::ElementsAre("ball %n##1", "ball %n##1.001", "sphere"));
  EXPECT_GT(std::get<Pose>(last.node(last.node(Scene::root).children[1]).transform).translate.y, 1);
}

TEST_F(WindowTest, OpeningReloadingAndComparing) {
  open();
  folder.write("more/dim.json", ball_and_box_json(0.125));
  pick_file("ctrl+o", "more/dim.json");
  EXPECT_TRUE(is_titled("dim.json"));
  EXPECT_TRUE(shows(saved("more/dim.json")));
  pick_file("alt+s", "dim.exr");
  ASSERT_TRUE(prints("Saved dim.exr"));
  EXPECT_EQ(count_differing_pixels(read_image(at("more/dim.exr")), render(saved("more/dim.json"), Device::cpu)), 0);

  desktop->drop(at("scene.json"));
  ASSERT_TRUE(prints("Opened scene.json"));
  const Scene good = saved();
  folder.write("scene.json", ball_and_box_json(0.25).substr(0, 200));
  ASSERT_TRUE(prints("the last good scene stays"));
  EXPECT_TRUE(shows(good));
  folder.write("scene.json", ball_and_box_json(0.25));
  EXPECT_TRUE(shows(saved()));

  // The split starts at column 80 of 160, and is dragged to column 40.
  desktop->drop(at("more/dim.exr"));
  EXPECT_TRUE(lacks(highlight, &Layout::toolbar)) << "a question dims the window";
  press("Return");
  EXPECT_TRUE(shows(saved("more/dim.json"), 85));
  EXPECT_TRUE(shows(saved(), 0, 75));
  drag(image_area().center(), {-160, 0});
  EXPECT_TRUE(shows(saved("more/dim.json"), 45));
  EXPECT_TRUE(shows(saved(), 0, 35));

  // The skies differ by an eighth, which is in the orange part of the ramp. Once they agree, the map is black.
  press("m");
  EXPECT_TRUE(eventually([&] { return desktop->screenshot().at(image_area().corner + 9.0f)[0] > 240; }));
  folder.write("scene.json", ball_and_box_json(0.125));
  Scene black = resized(Scene(), 160, 90, 1);
  EXPECT_TRUE(shows(black));

  press("c equal");
  EXPECT_TRUE(is_titled("*scene.json"));
  kill(program->id(), SIGTERM);
  EXPECT_EQ(program->finish(), 143);
  EXPECT_EQ(saved("scene.recovered.json").display.exposure, 0.5f);
}

TEST_F(WindowTest, SavingInTheMiddleOfAFieldKeepsWhatWasTypedAndSoDoesAHangUp) {
  open();
  click(image_area().center());
  click(locate({255, 0, 0}, &Layout::inspector) + Vec2(88, 0));
  desktop->xdotool("type 0.75");
  press("ctrl+s");
  ASSERT_TRUE(prints("Saved scene.json"));
  EXPECT_THAT(saved().materials(), testing::Contains(Material{"red %s##", Diffuse{Rgb(1, 0.75f, 0)}}));

  press("equal");
  EXPECT_TRUE(is_titled("*scene.json"));
  kill(program->id(), SIGHUP);
  EXPECT_EQ(program->finish(), 129);
  EXPECT_EQ(saved("scene.recovered.json").display.exposure, 0.5f);
}

TEST_F(WindowTest, AColourCanBeGivenAnImage) {
  copy_file(source_folder() / "tests/scenes/images/letter.png", at("letter.png"));
  open();
  click(image_area().center());
  const Vec2 swatch = locate({255, 0, 0}, &Layout::inspector);
  click(swatch + Vec2(177, 0));
  EXPECT_TRUE(is_titled("*scene.json"));
  click(swatch + Vec2(60, 29));
  answer_with("letter.png");
  press("o");

  Scene expected = saved();
  const auto image = std::make_shared<const TextureImage>("letter.png", read_file(at("letter.png")));
  expected.set_material(*expected.node(expected.node(Scene::root).children[0]).material,
                        {.bsdf_params = Diffuse{{Rgb(1), Texture{.image = image}}}});
  EXPECT_TRUE(shows(expected));
}

TEST_F(WindowTest, AModelIsImportedPlacedAndLitByKeys) {
  folder.write("wedge.obj", "v 0 1 0\nv 1 1 0\nv 0 2 0\nv 0 1 1\nf 1 2 3\nf 1 4 2\n");
  open();
  pick_file("ctrl+i", "wedge.obj");
  ASSERT_TRUE(prints("Imported wedge.obj"));
  point_at(image_area().center() + Vec2(90, 0));
  press("s 2 Return r y 9 0 Return g z minus 1 period 5 Return End r 4 5 Escape shift+l ctrl+s");
  ASSERT_TRUE(prints("Saved scene.json"));

  const Scene scene = saved();
  const std::vector<NodeId>& nodes = scene.node(Scene::root).children;
  ASSERT_EQ(nodes.size(), 4);
  const Pose pose = std::get<Pose>(scene.node(nodes[2]).transform);
  EXPECT_LT(length(pose.scale - 2.0f) + length(pose.rotate - Vec3(0, 90, 0)), 1e-4);
  EXPECT_NEAR(pose.translate.y, -2, 1e-5) << "its lowest point was at 1, and is on the ground";
  EXPECT_TRUE(std::holds_alternative<AreaLight>(scene.node(nodes[3]).light.value()));
  press("o");
  EXPECT_TRUE(shows(scene));
}

TEST_F(WindowTest, AClickThatFocusesKeepsTheSelection) {
  open();
  click(image_area().center());
  locate(outline, &Layout::viewport);
  press("ctrl+f");
  click(image_area().center() + Vec2(image_area().size.y * 0.6f, 0));
  ASSERT_TRUE(is_titled("*scene.json"));
  press("x ctrl+s");
  ASSERT_TRUE(prints("Saved scene.json"));
  const Scene scene = saved();
  EXPECT_EQ(scene.node(scene.node(Scene::root).children.at(0)).name, "box");
}

TEST_F(WindowTest, ClicksInThePictureCreaseABox) {
  folder.write("scene.json", R"({"camera": {"position": [0, 0, 6], "look_at": [0, 0, 0], "fov": 40},
    "render": {"width": 160, "height": 90, "spp": 2}, "environment": {"color": 0.5},
    "nodes": [{"shape": {"type": "box", "size": 2}, "subdivision": 2}]})");
  open();
  click(image_area().center());
  locate(outline, &Layout::viewport);
  press("shift+e");
  for (const Vec2 towards : {Vec2(40, 0), Vec2(0, 40), Vec2(0, -40), Vec2(0, 50)})
    click(image_area().center() + towards);
  drag(image_area().center() - Vec2(40, 0), {30, 0});  // It orbits, and creases nothing.
  press("Escape 0 ctrl+s");
  ASSERT_TRUE(prints("Saved scene.json"));

  const Scene scene = saved();
  const MeshData& mesh = std::get<SharedMesh>(scene.node(scene.node(Scene::root).children.at(0)).shape.value())->data();
  std::vector<Vec3> middles;
  middles.reserve(mesh.creases.size());
  for (const Crease crease : mesh.creases)
    middles.push_back((mesh.positions[crease.from] + mesh.positions[crease.to]) / 2.0f);
  EXPECT_THAT(middles, testing::ElementsAre(Vec3(1, 0, 1), Vec3(0, 1, 1)));
  press("o");
  EXPECT_TRUE(shows(scene));
}

TEST_F(WindowTest, ABackgroundShowsAsInAPngAndAlphaOverACheckerboard) {
  open("scene.json --cpu --background 1 --tone-curve agx");
  const Vec2 corner = image_area().corner + 3.0f;
  EXPECT_TRUE(eventually([&] { return desktop->screenshot().at(corner) == Color{255, 255, 255}; }));
  press("ctrl+q");
  EXPECT_EQ(program->finish(), 0);

  open("scene.json --cpu --transparent");
  EXPECT_TRUE(eventually([&] { return desktop->screenshot().at(corner) == Color{204, 204, 204}; }));
  EXPECT_EQ(desktop->screenshot().at(corner + Vec2(12, 0)), (Color{153, 153, 153}));
}

TEST_F(WindowTest, DraggingInTheTreeReparents) {
  open();
  const Vec2 first_row = layout().tree.corner + Vec2(150, 48);
  point_at(first_row + Vec2(0, 22));
  desktop->xdotool(
      "mousedown 1 mousemove_relative -- 0 -8 sleep 0.2 mousemove_relative -- 0 -13 sleep 0.2 mousemove_relative -- 0 "
      "-1 sleep 0.2 mouseup 1");
  EXPECT_TRUE(is_titled("*scene.json"));
  press("ctrl+s");
  ASSERT_TRUE(prints("Saved scene.json"));
  const Scene scene = saved();
  ASSERT_EQ(scene.node(Scene::root).children.size(), 1);
  EXPECT_EQ(scene.node(scene.node(scene.node(Scene::root).children[0]).children.at(0)).name, "box");
}

TEST_F(WindowTest, EveryPanelWorksAtTwiceTheScale) {
  scale = 2;
  open();
  const Rectangle tree = layout().tree;
  click(tree.corner + Vec2(200, 96));
  EXPECT_NEAR(locate(highlight, &Layout::tree).y, tree.corner.y + 96, 8) << "the first row is selected";
  press("h");
  Scene scene = saved();
  const NodeId ball = scene.node(Scene::root).children[0];
  scene.set_node(ball, {.visible = false});
  press("Escape");

  const Rectangle inspector = layout().inspector;
  for (const float tab : {0.89f, 0.73f, 0.58f, 0.27f, 0.42f}) {
    const Vec2 place = inspector.corner + Vec2(tab * inspector.size.x, 30);
    click(place);
    point_at(tree.corner);
    EXPECT_TRUE(eventually([&] { return abs(locate(highlight, &Layout::inspector).x - place.x) < 30; }));
  }
  press("F1");
  EXPECT_TRUE(lacks(highlight, &Layout::toolbar));
  press("Escape ctrl+s");
  ASSERT_TRUE(prints("Saved"));
  EXPECT_EQ(count_differing_pixels(render(saved(), Device::cpu), render(scene, Device::cpu)), 0);
}

class WindowOnGpu : public WindowTest {
 protected:
  void SetUp() override {
    if (const auto problem = find_gpu_problem()) TWINRAY_SKIP_FOR_GPU(*problem);
    WindowTest::SetUp();
  }

  size_t times_printed(const std::string& text) const {
    const std::string log = program->log();
    size_t count = 0;
    for (size_t place = log.find(text); place != std::string::npos; place = log.find(text, place + 1)) ++count;
    return count;
  }
};

TEST_F(WindowOnGpu, FramesGoThroughInteropOrElseThroughTheHostWithOneNotice) {
  // A plain Xvfb draws in software, which stands for OpenGL on another card.
  const bool is_opengl_on_gpu = [] {
    const viewer::Window window(ImageSize{16, 16}, 1);
    return std::string_view(reinterpret_cast<const char*>(glGetString(GL_VENDOR))).starts_with("NVIDIA");
  }();
  for (const bool is_forced : {false, true}) {
    open(is_forced ? "scene.json --gpu --no-interop" : "scene.json --gpu");
    Scene scene = saved();
    EXPECT_TRUE(shows(scene));
    press("d n d");
    scene.camera = scene.cameras.at(0).camera;
    EXPECT_TRUE(shows(scene));
    press("ctrl+q");
    EXPECT_EQ(program->finish(), 0);
    const bool has_interop = is_opengl_on_gpu && !is_forced;
    EXPECT_EQ(times_printed("through interop"), has_interop ? 1 : 0);
    EXPECT_EQ(times_printed("through the host"), has_interop ? 0 : 1);
  }
}

TEST_F(WindowOnGpu, ARenderThatIsSwitchedToTheCpuAndBackHasTheHeadlessBits) {
  open("scene.json --gpu --size 640x360 --spp 40000 -o out.exr --exit-when-done");
  ASSERT_TRUE(prints("The GPU's frames"));
  press("d");
  ASSERT_TRUE(prints("Rendering on the CPU"));
  press("d");
  ASSERT_TRUE(prints("Rendering on the GPU"));
  ASSERT_EQ(program->finish(), 0);
  EXPECT_EQ(count_differing_pixels(read_image(at("out.exr")), render(resized(saved(), 640, 360, 40000), Device::gpu)),
            0);
}

TEST_F(WindowOnGpu, TheDevicesAgreeOnBothSidesOfTheSplit) {
  open("scene.json --compare");
  EXPECT_TRUE(shows(saved(), 0, 75));
  EXPECT_TRUE(shows(saved(), 85));
  press("m");
  EXPECT_TRUE(shows(resized(Scene(), 160, 90, 1))) << "the map is black";
  EXPECT_THAT(program->log(), Not(HasSubstr("error: ")));
}

}  // namespace
}  // namespace twinray::test
