#include "scene/io/importer/text_includes.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/messages.h"

namespace twinray::io {

TextIncludes::TextIncludes(const SourceFile& first, Importer& importer)
    : importer_(importer), open_{identity_of(first.path())} {}

const SourceFile& TextIncludes::include(const std::filesystem::path& path, const SourceLocation& location,
                                        const std::function<size_t(const SourceFile&)>& parse) {
  const std::filesystem::path identity = identity_of(path);
  std::vector<std::string> cycle;
  for (auto open = std::ranges::find(open_, identity); open != open_.end(); ++open) cycle.push_back(open->filename());
  if (!cycle.empty()) location.fail("files include each other: " + describe_cycle(cycle));

  File& file = files_[identity];
  if (!file.source) {
    const Importer::NestingGuard guard(importer_, location);
    importer_.add_dependency(path);
    file.source = std::make_unique<SourceFile>(path, importer_.access());
    open_.push_back(identity);
    const size_t own_items = parse(*file.source);
    file.items += own_items;
    open_.pop_back();
  }
  File& includer = files_[open_.back()];
  includer.items += file.items;
  if (includer.items > limits::placed_nodes) {
    location.fail(fmt::format("includes multiply the scene past the limit of {} nodes", limits::placed_nodes));
  }
  return *file.source;
}

}  // namespace twinray::io
