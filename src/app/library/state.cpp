#include "app/library/state.h"

#include <algorithm>

#include "scene/graph/node_path.h"
#include "scene/io/common/messages.h"
#include "scene/query/named_nodes.h"

namespace twinray::v1 {

const std::multimap<std::string, NodeId, std::less<>>& Scene::State::index_of_names() {
  if (named_nodes) return *named_nodes;
  const std::vector<bool> is_reached = find_reachable(scene);
  auto& named = named_nodes.emplace();
  for (size_t index = 0; index < is_reached.size(); ++index) {
    const std::string& name = scene.nodes()[index].name;
    if (is_reached[index] && !name.empty()) named.emplace(name, static_cast<NodeId>(index));
  }
  return named;
}

std::vector<NodeId> Scene::State::nodes_named(std::string_view name) {
  const auto& named = index_of_names();
  std::vector<NodeId> nodes;
  for (auto [entry, end] = named.equal_range(name); entry != end; ++entry) nodes.push_back(entry->second);
  if (nodes.empty()) throw InputError(io::unknown_name("node", name, io::keys_of(named)));
  return nodes;
}

PartialPlacements Scene::State::place_named(std::string_view name) {
  nodes_named(name);
  return twinray::place_named(scene, GraphIndex(scene), name);
}

void Scene::State::warn_once(const std::string& warning) {
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

}  // namespace twinray::v1
