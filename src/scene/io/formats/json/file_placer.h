#pragma once

#include "scene/io/formats/json/override_reader.h"

namespace twinray::io::json {

/// Reads the nodes of one scene.json that instance another file, with the key "file".
class FilePlacer {
 public:
  /// `selection` is that of the scene.json itself. All arguments must outlive the placer.
  FilePlacer(const Selection& selection, const OverrideSources& sources, Importer& importer)
      : selection_(selection), sources_(sources), importer_(importer) {}

  /// Takes the members of `object` that go with its "file", reads that file, and makes the node an instance of it.
  void place(const Entry& file, Object& object, Node& node);

  /// Records the variants that the placed files offer, and the selection's choices that they took. Fails in
  /// `scene_file` if one of its own choices is offered by none of them.
  void finish(const SourceFile& scene_file, FileContents& contents) const;

 private:
  Selection take_selection(Object& node) const;

  const Selection& selection_;
  const OverrideSources& sources_;
  Importer& importer_;
  Choices taken_;  ///< The selection's choices that some placed file offers.
  std::vector<std::string> variants_;
};

}  // namespace twinray::io::json
