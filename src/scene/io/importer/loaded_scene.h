#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scene/graph/scene.h"
#include "scene/query/corrections.h"

namespace twinray {

/// What `fit` did to a file. A point p of the file, once that is upright, has become p * scale + offset.
struct AppliedFit {
  double scale = 1;
  DVec3 offset{0};
};

/// A scene, with all that was learnt in loading it.
struct LoadedScene {
  Scene scene;
  /// What was dropped or approximated in reading. Each kind of loss has one line.
  std::vector<std::string> warnings;
  /// What was chosen on the user's behalf, and what else the file offers.
  std::vector<std::string> notes;
  /// Every file that the scene names, whether or not it exists.
  std::vector<std::filesystem::path> files;
  /// The subset of `files` that was actually read.
  std::vector<std::filesystem::path> read_files;
  /// For each of `files`, a hash of the bytes that were loaded and of the file's name within the scene's folder. An
  /// edit has none.
  std::vector<std::string> digests;
  AppliedFit fit;
  std::vector<std::string> variants;  ///< The names of the material variants that its files offer.
  /// The ways in which this release read the files differently from an earlier one.
  Corrections corrections;
  /// At least one of the files has animation, whether or not it plays.
  bool is_animated = false;
  /// The lights are in physical units and the format has no exposure setting, so an exposure must be measured.
  bool needs_exposure = false;
  /// The scene is a model with lights of its own, and only a render can tell whether they are enough to show it.
  bool may_need_studio = false;
};

}  // namespace twinray
