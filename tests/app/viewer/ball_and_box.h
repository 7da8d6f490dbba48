#pragma once

#include <fmt/format.h>

#include <string>

namespace twinray::test {

/// The text of a small scene: a red ball in the middle of the picture, and a blue box to its right. `sky` tells one
/// version of the file from another.
inline std::string ball_and_box_json(double sky = 0.5) {
  return fmt::format(R"({{
    // A comment, which saving cannot keep.
    "camera": {{"position": [0, 0, 6], "look_at": [0, 0, 0], "fov": 40}},
    "cameras": {{"side": {{"position": [6, 1, 1], "look_at": [0, 0, 0]}}}},
    "render": {{"width": 160, "height": 90, "spp": 2, "max_bounces": 2}},
    "environment": {{"color": {}}},
    "materials": {{"red %s##": {{"color": [1, 0, 0]}}, "blue": {{"color": [0, 0, 1]}}}},
    "nodes": [
      {{"name": "ball %n##1", "shape": {{"type": "sphere"}}, "material": "red %s##"}},
      {{"name": "box", "shape": {{"type": "box"}}, "material": "blue", "translate": [2.5, 0, 0]}}
    ]}})",
                     sky);
}

}  // namespace twinray::test
