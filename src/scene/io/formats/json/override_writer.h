#pragma once

#include "scene/graph/loaded_file.h"
#include "scene/graph/scene.h"
#include "scene/io/formats/json/field_text.h"

namespace twinray::io::json {

/// How to write what "overrides" share with the rest of their scene.json.
struct OverrideTexts {
  Names names;
  std::function<std::string(const Shape&)> shape;
  std::function<std::string(NodeId)> node;
};

/// The "overrides" that turn a file, as it was read, into what lies at and below `top`. It is empty if nothing differs.
ObjectText overrides_of(const Scene& scene, NodeId top, const FileReference& reference, const OverrideTexts& texts);

}  // namespace twinray::io::json
