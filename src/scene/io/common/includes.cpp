#include "scene/io/common/includes.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/messages.h"

namespace twinray::io {

Includes::Includes(const SourceFile& first, Importer& importer)
    : importer_(importer), open_{identity_of(first.path())} {}

const SourceFile& Includes::include(const std::filesystem::path& path, const Place& place,
                                    const std::function<size_t(const SourceFile&)>& parse) {
  const std::filesystem::path identity = identity_of(path);
  std::vector<std::string> cycle;
  for (auto open = std::ranges::find(open_, identity); open != open_.end(); ++open) cycle.push_back(open->filename());
  if (!cycle.empty()) place.fail("files include each other: " + describe_cycle(cycle));

  File& file = files_[identity];
  if (!file.source) {
    const Importer::Level level(importer_, place);
    importer_.note_file(path);
    file.source = std::make_unique<SourceFile>(path, importer_.access());
    open_.push_back(identity);
    const size_t own_items = parse(*file.source);
    file.items += own_items;
    open_.pop_back();
  }
  File& includer = files_[open_.back()];
  includer.items += file.items;
  if (includer.items > limits::placed_nodes) {
    place.fail(fmt::format("includes multiply the scene past the limit of {} nodes", limits::placed_nodes));
  }
  return *file.source;
}

}  // namespace twinray::io
