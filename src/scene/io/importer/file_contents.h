#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/graph/loaded_file.h"
#include "scene/graph/scene.h"
#include "scene/graph/selection.h"
#include "scene/io/importer/loaded_scene.h"

namespace twinray::io {

/// What the reader of a format returns for one file. If another file includes this one, only the nodes are used.
struct FileContents {
  Node root;  ///< Its children are the file's top-level nodes.
  Camera camera;
  std::vector<NamedCamera> cameras;
  /// The name of `camera`. If it is absent, the first of `cameras` that equals `camera` gives the name.
  std::optional<std::string> camera_name;
  /// The position of each of `cameras` in double precision. It is empty if the format has no more precision than
  /// floats.
  std::vector<DVec3> exact_camera_positions;
  RenderSettings settings;
  Environment environment;
  Background background;
  Display display;
  Output output;
  float time = 0;
  bool is_native = false;  ///< The file is a scene.json.
  bool is_model = false;   ///< The file's format has no environment, and the file may well have no light.
  /// The lights are in physical units such as lux, and nothing in the file says what exposure suits them.
  bool has_physical_lights = false;
  /// The environment's medium has no radius in the file, and should reach the cameras wherever they are.
  bool has_unbounded_medium = false;
  Choices choices;  ///< The selection's choices that took effect.
  decltype(LoadedFile::variants) variants;
  decltype(LoadedFile::pack) pack;
  decltype(LoadedFile::cached) cached;
  AppliedFit fit;

  /// Makes the first of `cameras` the one that renders, at its own image size. The cameras keep their own sizes only if
  /// those differ.
  void render_with_first_camera();
};

}  // namespace twinray::io
