// Whole jobs, from an empty scene to the final files, through the mouse and the keys alone.

#include "app/viewer/sofa.h"
#include "app/viewer/window_fixture.h"
#include "base/image/image_file.h"
#include "base/read_file.h"

namespace twinray::test {
namespace {

using testing::HasSubstr;

constexpr const char* small_render = "--cpu --size 96x54 --spp 4";

class Job : public WindowTest {
 protected:
  /// Starts a new scene, with the viewport paused, and saves it as job/shot.json.
  void start() {
    open();
    press("space ctrl+n");
    ASSERT_TRUE(prints("new scene"));
    pick_file("ctrl+s", "job/shot.json");
    ASSERT_TRUE(prints("Saved shot.json"));
    text_ = read_file(at("job/shot.json"));
    point_at(image_area().center() + Vec2(90, 0));
  }

  /// Runs xdotool's commands, and expects one edit that can be undone and redone. `notice` tells that it is made.
  void edit(const std::string& commands, const std::string& notice = "") {
    SCOPED_TRACE(commands);
    desktop->xdotool(commands);
    ASSERT_TRUE(prints(notice));
    const std::string before = std::exchange(text_, save());
    ASSERT_NE(text_, before);
    press("ctrl+z");
    ASSERT_EQ(save(), before);
    press("ctrl+shift+z");
    ASSERT_EQ(save(), text_);
  }

  void import(const std::string& name) {
    press("ctrl+i");
    desktop->xdotool("type " + name);
    edit("key Return", "Imported");
  }

  /// Renders from the dialog. With `takes_all`, it first chooses all of the variants or of the frames.
  void render_from_dialog(const std::string& output, bool takes_all = false) {
    press("F12");
    if (takes_all) {
      ASSERT_TRUE(lacks(highlight, &Layout::toolbar));
      locate(highlight, &Layout::viewport);
      click(desktop->screenshot().find(highlight, layout().viewport).front() + Vec2(200, 10));
    }
    for (const std::string& value : {output, std::string("96"), std::string("108/2"), std::string("4")}) {
      press("Tab");
      desktop->xdotool("type " + value);
    }
    press("Return Return");
    ASSERT_TRUE(prints("Rendered"));
    press("Escape ctrl+q");
    ASSERT_EQ(program->finish(), 0);
    rename(at("job"), at("moved"));
  }

  /// Expects the dialog's file from `render`, and from a viewer that opens the moved scene, with these flags.
  Image expect_same_bits(const std::string& file, const std::string& flags = "") {
    const std::string arguments = fmt::format("moved/shot.json {} {} --strict", small_render, flags);
    std::istringstream words(fmt::format("{} {} -o headless.exr", path_of("render"), arguments));
    Process headless({std::istream_iterator<std::string>(words), {}}, folder.path());
    EXPECT_EQ(headless.finish(), 0) << headless.log();
    launch(arguments + " -o reopened.exr --exit-when-done");
    EXPECT_EQ(program->finish(), 0);
    Image image = read_image(at("moved/" + file));
    for (const char* other : {"headless.exr", "reopened.exr"})
      EXPECT_EQ(count_differing_pixels(image, read_image(at(other))), 0) << other << " with " << flags;
    return image;
  }

  static size_t count_pixels(const Image& image, const std::function<bool(Rgb)>& is_counted) {
    return std::ranges::count_if(image.pixels(), is_counted);
  }

  static bool is_navy(Rgb color) { return color.z > 2 * color.x; }
  static bool is_ochre(Rgb color) { return color.x > 3 * color.z; }

 private:
  std::string save() {
    press("ctrl+s");
    if (!prints("Saved shot.json")) throw std::runtime_error("the scene was not saved");
    return read_file(at("job/shot.json"));
  }

  std::string text_;
};

TEST_F(Job, TheSofaOnWhiteInTwoFabrics) {
  folder.write("job/sofa.gltf", sofa_gltf);
  start();
  import("sofa.gltf");
  edit("key v", "Navy is loaded");
  edit("key shift+d key Return");
  edit("key g key x key 2 key period key 5 key Return");
  edit("key v", "Ochre is loaded");
  press("ctrl+a");
  edit("key ctrl+g");
  edit("key shift+l");
  edit("key shift+w");
  click(layout().tree.corner + Vec2(150, 48));
  edit("key f key ctrl+alt+0");
  render_from_dialog("sofas.exr");

  const Image image = expect_same_bits("sofas.exr");
  EXPECT_GT(count_pixels(image, is_navy), 100);
  EXPECT_GT(count_pixels(image, is_ochre), 100);
  EXPECT_EQ(image.at(0, 0), Rgb(1));
  const auto is_shadow = [](Rgb color) { return color.y < 0.8f && abs(color.x - color.z) < 0.1f * color.y; };
  EXPECT_GT(count_pixels(image, is_shadow), 15) << "it shows only beside the right arm";
}

TEST_F(Job, ARoomFromThreeFilesWithSunThroughAPane) {
  // The room is open only at a skylight, which the pane closes once it has been lifted.
  folder.write("job/room.obj",
               "v -3 0 -3\nv 3 0 -3\nv 3 0 3\nv -3 0 3\nv -3 3 -3\nv 3 3 -3\nv 3 3 3\nv -3 3 3\nv 0 3 -3\nv 0 3 3\n"
               "f 1 4 3 2\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 9 10 8\n");
  folder.write("job/pane.obj", "v 0 0 -3\nv 3 0 -3\nv 3 0 3\nv 0 0 3\nf 1 4 3 2\n");
  folder.write("job/sofa.gltf", sofa_gltf);
  start();
  import("room.obj");
  import("pane.obj");
  edit("key g key y key 3 key Return");
  point_at({200, 200});
  edit("key shift+m mousemove_relative 90 236 click 1");
  import("sofa.gltf");
  edit("key s key period key 5 key Return");
  edit("key End");
  edit("key r key y key 3 key 0 key Return");
  edit("key v", "Navy is loaded");
  point_at({200, 200});
  edit("key f key ctrl+alt+0");
  edit("key shift+a mousemove_relative 40 242 click 1");
  render_from_dialog("room.exr");

  const Image image = expect_same_bits("room.exr");
  EXPECT_GT(count_pixels(image, is_navy), 50);
  Scene scene = resized(saved("moved/shot.json"), 96, 54, 4);
  const std::vector<NodeId> nodes = scene.node(Scene::root).children;
  EXPECT_EQ(scene.material(scene.node(nodes.at(1)).material.value()).bsdf_params, BsdfParams(Dielectric{.thin = true}));
  ASSERT_TRUE(std::holds_alternative<SunLight>(scene.node(nodes.at(3)).light.value()));

  scene.set_node(nodes[3], {});
  const auto is_sunlit = [](Rgb color) { return color.y > 0.5f; };
  EXPECT_GT(count_pixels(image, is_sunlit), count_pixels(render(scene, Device::cpu), is_sunlit) + 500);
}

TEST_F(Job, AKeyedCameraMoveToFrames) {
  folder.write("job/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  start();
  import("wedge.obj");
  edit("key t key shift+k");
  click(Layout::of({1000, 900}, 1, {}, true).timeline.corner + Vec2(40, 50));
  EXPECT_TRUE(is_titled("shot.json")) << "scrubbing is no edit";
  press("Escape");
  drag(image_area().corner + 40.0f, {150, 20});
  press("shift+k ctrl+s");
  ASSERT_TRUE(prints("Saved"));
  render_from_dialog("frames/{frame}.exr", true);

  EXPECT_THAT(program->log(), HasSubstr("Rendered 4 images"));
  Image last(96, 54);
  for (int frame = 0; frame < 4; ++frame) {
    const Image image = expect_same_bits(fmt::format("frames/{:04}.exr", frame), fmt::format("--frame {}", frame));
    EXPECT_GT(count_differing_pixels(image, std::exchange(last, image)), 1000);
  }
}

}  // namespace
}  // namespace twinray::test
