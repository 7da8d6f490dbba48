#pragma once

#include "scene/graph/loaded_file.h"
#include "scene/graph/scene.h"
#include "scene/io/formats/json/field_text.h"

namespace twinray::io::json {

/// The callbacks that write the values which "overrides" have in common with the rest of their scene.json.
struct OverrideTexts {
  Names names;
  std::function<std::string(const Shape&)> shape;
  std::function<std::string(NodeId)> node;
};

/// Returns the "overrides" that turn a file, as it was read, into what lies at and below `top`. The object is empty if
/// nothing differs.
ObjectText overrides_of(const Scene& scene, NodeId top, const FileReference& reference, const OverrideTexts& texts);

}  // namespace twinray::io::json
