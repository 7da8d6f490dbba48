#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "scene/graph/loaded_file.h"
#include "scene/graph/scene.h"
#include "scene/io/common/unique_names.h"
#include "scene/io/common/utf8.h"

namespace twinray::io::json {

/// The members of one of a file's tables, such as "materials", in order.
template <typename Id>
class Table {
 public:
  /// `noun` is used as the key for a member with an empty name.
  explicit Table(std::string_view noun) : noun_(noun) {}

  /// Adds a member and returns its key, which is as much like the name as it can be while being UTF-8 and unique. A
  /// member that is there already keeps its key.
  const std::string& add(Id id, std::string_view name) {
    if (contains(id)) return key_of(id);
    members_.push_back(id);
    return keys_.emplace(id, names_.claim(to_valid_utf8(name.empty() ? noun_ : name))).first->second;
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
  Table<MaterialId> materials{"material"};  ///< All materials, used or not, except those that a placed file brings.
  Table<const Mesh*> meshes{"mesh"};        ///< The meshes that several nodes hold, or that do not fit inline.
  Table<NodeId> prototypes{"prototype"};    ///< The nodes that are instanced, or are a child in several places.
  std::vector<const LoadedFile*> files;     ///< The placed files that are referred to by name, and not written out.
};

/// Collects a scene's definitions. It looks only at the nodes that the root leads to, and not into the files for which
/// `is_named` holds.
Definitions find_definitions(const Scene& scene, const std::function<bool(const LoadedFile&)>& is_named);

}  // namespace twinray::io::json
