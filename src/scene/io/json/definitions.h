#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "scene/io/unique_names.h"
#include "scene/io/utf8.h"
#include "scene/scene.h"

namespace twinray::io::json {

/// The members of one of a file's tables, such as "materials", in order.
template <typename Id>
class Table {
 public:
  /// `noun` stands in for an empty name.
  explicit Table(std::string_view noun) : noun_(noun) {}

  /// The key is as much like the name as it can be, while being UTF-8 and unique.
  void add(Id id, std::string_view name) {
    members_.push_back(id);
    keys_.emplace(id, names_.claim(to_valid_utf8(name.empty() ? noun_ : name)));
  }

  const std::vector<Id>& members() const { return members_; }
  bool contains(Id id) const { return keys_.contains(id); }
  const std::string& key_of(Id id) const { return keys_.at(id); }

 private:
  std::string_view noun_;
  std::vector<Id> members_;
  std::unordered_map<Id, std::string> keys_;
  UniqueNames names_;
};

/// What a file defines once and refers to by key. The keys and their order follow from the graph's shape and not from
/// its nodes' ids, so a scene that is loaded and saved again gives the same file.
struct Definitions {
  Table<MaterialId> materials{"material"};  ///< All of them, used or not.
  Table<const Mesh*> meshes{"mesh"};        ///< Those that several nodes hold, or that do not fit inline.
  Table<NodeId> prototypes{"prototype"};    ///< Nodes that are instanced, or are a child in several places.
};

/// Looks only at the nodes that the root leads to.
Definitions find_definitions(const Scene& scene);

}  // namespace twinray::io::json
