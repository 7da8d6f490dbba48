#pragma once

#include <twinray/scene.h>

#include <mutex>
#include <set>

#include "base/error.h"
#include "scene/graph/scene.h"

// What lies behind the public classes. Within `v1` a bare name is the public one, and `twinray::` gives the inner one.

namespace twinray::v1 {

struct Mesh::State {
  SharedMesh mesh;
};

struct Scene::State {
  twinray::Scene scene;
  std::vector<std::string> warnings;
  std::optional<std::filesystem::path> root;  ///< It confines later edits too.
  std::set<std::string> own_materials;        ///< Names that outlast the nodes which use them.
  std::optional<std::multimap<std::string, NodeId, std::less<>>> named_nodes;  ///< Made when it is needed.
  std::recursive_mutex mutex;
};

/// Runs the work, and throws the public error for any of ours.
auto publicly(auto work) {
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

/// The same for work on an object's state, in its turn.
auto in_turn(const auto& state, auto work) {
  const std::scoped_lock lock(state->mutex);
  return publicly([&] { return work(*state); });
}

}  // namespace twinray::v1
