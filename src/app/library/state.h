#pragma once

#include <twinray/scene.h>

#include <mutex>
#include <set>

#include "app/library/file_origin.h"
#include "base/error.h"
#include "scene/graph/scene.h"
#include "scene/query/placement.h"

// The state behind the public classes. Within `v1` a bare name is the public one, and `twinray::` gives the internal
// one.

namespace twinray::v1 {

struct Mesh::State {
  explicit State(MeshData data)
      : mesh(std::make_shared<const twinray::Mesh>(std::move(data))),
        colors(mesh->data().colors.begin(), mesh->data().colors.end()) {}

  SharedMesh mesh;
  std::vector<Rgb> colors;  ///< The mesh's own have alpha too.
};

struct Texture::State {
  SharedImage image;
  std::vector<std::string> warnings;
};

struct Grid::State {
  SharedVoxels voxels;
};

struct Scene::State {
  twinray::Scene scene;
  std::vector<std::string> warnings;
  std::optional<std::filesystem::path> root;  ///< The folder outside which edits may read no file.
  std::set<std::string> own_materials;        ///< The materials that stay when the nodes which use them are removed.
  std::shared_ptr<const FileOrigin> origin;   ///< It is null unless the scene was loaded from a file.
  std::optional<std::multimap<std::string, NodeId, std::less<>>> named_nodes;  ///< An index that is built on demand.
  std::recursive_mutex mutex;

  /// Indexes the named nodes that the root leads to.
  const std::multimap<std::string, NodeId, std::less<>>& index_of_names();

  /// Throws InputError if no node has the name.
  std::vector<NodeId> nodes_named(std::string_view name);

  /// Returns the shapes and lights at or below the nodes that have the name.
  PartialPlacements place_named(std::string_view name);

  void warn_once(const std::string& warning);
};

/// Runs the work, and turns any internal error into the public one of the same kind.
auto with_public_errors(auto work) {
  try {
    return work();
  } catch (const twinray::InputError& error) {
    throw InputError(error.what());
  } catch (const twinray::DeviceError& error) {
    throw DeviceError(error.what());
  } catch (const twinray::OutputError& error) {
    throw OutputError(error.what());
  }
}

/// Calls work(state) under the state's mutex, with public errors.
auto with_lock(const auto& state, auto work) {
  const std::scoped_lock lock(state->mutex);
  return with_public_errors([&] { return work(*state); });
}

}  // namespace twinray::v1
