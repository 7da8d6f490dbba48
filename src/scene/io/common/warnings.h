#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/printable.h"
#include "scene/io/common/source_file.h"
#include "scene/query/corrections.h"

namespace twinray::io {

/// Collects what was dropped or approximated in reading. Each text is kept once, with the first location that caused
/// it.
class Warnings {
 public:
  void add(const SourceLocation& location, std::string_view text) {
    if (!texts_.contains(text)) add(location.describe(), text);
  }

  void add(const std::string& where, std::string_view text) {
    if (texts_.emplace(text).second) entries_.push_back({where, std::string(text)});
  }

  void add(const Warnings& others) {
    for (const Entry& entry : others.entries_) add(entry.location, entry.text);
    corrections_.insert(others.corrections_.begin(), others.corrections_.end());
  }

  /// Records that an earlier release read the file differently. That is not a warning, but is collected in the same
  /// way.
  void corrected(const Correction& correction) { corrections_.insert(correction); }
  const Corrections& corrections() const { return corrections_; }

  std::vector<std::string> lines() const {
    std::vector<std::string> lines;
    lines.reserve(entries_.size());
    for (const Entry& entry : entries_) lines.push_back(printable(entry.location + ": " + entry.text));
    return lines;
  }

 private:
  struct Entry {
    std::string location, text;
  };

  std::set<std::string, std::less<>> texts_;
  std::vector<Entry> entries_;
  Corrections corrections_;
};

}  // namespace twinray::io
