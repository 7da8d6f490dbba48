#pragma once

#include <map>
#include <optional>

#include "scene/io/formats/json/fields.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::json {

/// Reads the top-level members of a scene.json that are not part of its graph: the cameras, the time, the environment
/// and the settings.
class GlobalsReader {
 public:
  struct Entries {
    std::optional<Entry> camera, cameras, settings, display, environment, time, background, output;

    static Entries take(Object& scene);
  };

  /// For an edit, `base` is the scene that it changes, and otherwise null. All arguments must outlive the reader.
  GlobalsReader(Selection& selection, const References& references, const Scene* base, Importer& importer);

  /// Returns the file's contents without the nodes that it adds. If the selection has no time, it gets the file's.
  FileContents read(const Entries& entries);

  /// Gives each camera that "follows" a placed file's camera that camera's animation. The placed files must have been
  /// read.
  void follow_cameras(FileContents& contents);

 private:
  /// Reads an object into existing parameters. The fields that the object leaves out stay as they are.
  template <HasFields Parameters>
  void read_into(const Entry& entry, Parameters& parameters);

  void read_all_cameras(const std::optional<Entry>& camera, const std::optional<Entry>& cameras,
                        FileContents& contents);
  void read_cameras(const Entry& entry, std::vector<NamedCamera>& cameras);
  Camera read_camera(Object object);
  void take_follows(Object& object, Camera& camera);

  Selection& selection_;
  const References& references_;
  const Scene* base_;
  Importer& importer_;
  RenderSettings settings_;  ///< They are read ahead of the cameras, whose intrinsics are in pixels.
  ByName<NamedCamera> cameras_;
  std::map<std::string, SourceLocation> followed_;  ///< Where each name was first given to "follows".
};

}  // namespace twinray::io::json
