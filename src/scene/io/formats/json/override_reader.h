#pragma once

#include "scene/io/formats/json/fields.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::json {

/// The callbacks that read the values which "overrides" have in common with the rest of their scene.json.
struct OverrideSources {
  References references;
  std::function<Shape(const Entry&)> shape;
  std::function<NodeId(const Entry&)> node;
  std::function<SharedAnimation<Transform>(Object&, Transform&)> keyframes;
};

/// Returns the edits that the "overrides" beside a "file" describe. The arguments must live until that file has been
/// read.
FileEdits read_overrides(const Entry& overrides, const OverrideSources& sources, Warnings& warnings);

}  // namespace twinray::io::json
