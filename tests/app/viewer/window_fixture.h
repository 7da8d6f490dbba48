#pragma once

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <iterator>
#include <numeric>
#include <sstream>

#include "app/viewer/ball_and_box.h"
#include "app/viewer/desktop.h"
#include "app/viewer/ui/layout.h"
#include "base/image/color/tone_map.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray::test {

using viewer::Layout;

/// Runs the real `viewer` on a desktop, in a folder that holds the ball and box scene as scene.json.
class WindowTest : public testing::Test {
 protected:
  static constexpr Color outline{0xff, 0xa0, 0x28};
  static constexpr Color highlight{0x3d, 0x6f, 0xc4};

  void SetUp() override {
    if (const auto problem = Desktop::find_problem()) GTEST_SKIP() << *problem;
    desktop.emplace();
    setenv("XDG_STATE_HOME", at("state").c_str(), 1);
    folder.write("scene.json", ball_and_box_json());
  }

  void TearDown() override {
    if (HasFailure() && program) std::cerr << "The viewer said:\n" << program->log();
  }

  /// Finds the program that is beside the test program, or else the build's.
  static std::string path_of(const std::string& name) {
    const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    return exists(here / name) ? here / name : here / "../../bin" / name;
  }

  /// Starts the viewer. The window leaves room for notices below the image.
  void launch(const std::string& arguments) {
    std::istringstream words(fmt::format("--window 1000x900 --ui-scale {} {}", scale, arguments));
    std::vector<std::string> command{path_of("viewer")};
    command.insert(command.end(), std::istream_iterator<std::string>(words), {});
    program.emplace(command, folder.path());
    log_position_ = 0;
  }

  void open(const std::string& arguments = "scene.json --cpu") {
    launch(arguments);
    desktop->focus_window();
    ASSERT_TRUE(prints("Opened"));
  }

  /// Waits for the viewer to print the text, after the previous match. Returns whether it did.
  bool prints(const std::string& text) {
    return eventually([&] {
      const size_t place = program->log().find(text, log_position_);
      if (place != std::string::npos) log_position_ = place + text.size();
      return place != std::string::npos;
    });
  }

  bool is_titled(const std::string& name) const {
    return eventually([&] { return desktop->title() == name + " - Twinray"; });
  }

  Layout layout_of(const Screenshot& shot) const { return Layout::of(shot.size, scale); }
  Layout layout() const { return layout_of(desktop->screenshot()); }
  Rectangle image_area() const { return layout().viewport.fitting({16, 9}); }

  /// Waits until every pixel of these columns shows what a PNG of the headless render would. Returns whether it did.
  bool shows(const Scene& scene, uint32_t first_column = 0, uint32_t end_column = 160) const;

  /// Waits for a colour to appear in one panel, and gives its middle.
  Vec2 locate(Color color, Rectangle Layout::* panel) const;
  bool lacks(Color color, Rectangle Layout::* panel) const;

  void press(const std::string& keys) const { desktop->xdotool("key " + keys); }
  void point_at(Vec2 place) const { desktop->xdotool(fmt::format("mousemove {:.0f} {:.0f}", place.x, place.y)); }

  void click(Vec2 place) const {
    point_at(place);
    desktop->xdotool("click 1");
  }

  void drag(Vec2 from, Vec2 by, int button = 1) const {
    point_at(from);
    desktop->xdotool(
        fmt::format("mousedown {0} mousemove_relative -- {1:.0f} {2:.0f} mouseup {0}", button, by.x, by.y));
  }

  /// Opens the file picker with the keys, and answers it.
  void pick_file(const std::string& keys, const std::string& name) const {
    press(keys);
    answer_with(name);
  }

  /// Types a name into the open file picker, and accepts it.
  void answer_with(const std::string& name) const {
    desktop->xdotool("type " + name);
    press("Return");
  }

  std::filesystem::path at(const std::string& name) const { return folder.path() / name; }
  Scene saved(const std::string& name = "scene.json") const { return load_scene(at(name)).scene; }

  float scale = 1;
  TemporaryFolder folder;
  std::optional<Desktop> desktop;
  std::optional<Process> program;

 private:
  size_t log_position_ = 0;
};

inline bool WindowTest::shows(const Scene& scene, uint32_t first_column, uint32_t end_column) const {
  const Image image = render(scene, Device::cpu);
  const ToneMap tone_map(scene.display);
  const Vec2 size(image.width(), image.height());
  return eventually([&] {
    const Screenshot shot = desktop->screenshot();
    const Rectangle area = layout_of(shot).viewport.fitting(size);
    for (uint32_t y = 0; y < image.height(); ++y) {
      for (uint32_t x = first_column; x < min(end_column, image.width()); ++x) {
        const Color shown = shot.at(area.corner + (Vec2(x, y) + 0.5f) / size * area.size);
        for (int channel = 0; channel < 3; ++channel) {
          if (abs(shown[channel] - tone_map.to_bytes(image.at(x, y))[channel]) > 1) return false;
        }
      }
    }
    return true;
  });
}

inline Vec2 WindowTest::locate(Color color, Rectangle Layout::* panel) const {
  std::vector<Vec2> found;
  const auto has_appeared = [&] {
    const Screenshot shot = desktop->screenshot();
    found = shot.find(color, layout_of(shot).*panel);
    return found.size() > 20;
  };
  if (!eventually(has_appeared))
    throw std::runtime_error(fmt::format("nothing is coloured {}", fmt::join(color, ", ")));
  return std::accumulate(found.begin(), found.end(), Vec2(0)) / static_cast<float>(found.size());
}

inline bool WindowTest::lacks(Color color, Rectangle Layout::* panel) const {
  return eventually([&] {
    const Screenshot shot = desktop->screenshot();
    return shot.find(color, layout_of(shot).*panel).size() <= 20;
  });
}

}  // namespace twinray::test
