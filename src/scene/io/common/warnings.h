#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/printable.h"
#include "scene/io/common/source_file.h"
#include "scene/query/corrections.h"

namespace twinray::io {

/// What was dropped or approximated. Each text is kept once, with the first place that gave rise to it.
class Warnings {
 public:
  void add(const Place& place, std::string_view text) {
    if (!texts_.contains(text)) add(place.describe(), text);
  }

  void add(const std::string& where, std::string_view text) {
    if (texts_.emplace(text).second) entries_.push_back({where, std::string(text)});
  }

  void add(const Warnings& others) {
    for (const Entry& entry : others.entries_) add(entry.place, entry.text);
    corrections_.insert(others.corrections_.begin(), others.corrections_.end());
  }

  /// Says that an earlier release read this otherwise. It is no warning, but is gathered in the same way.
  void corrected(const Correction& correction) { corrections_.insert(correction); }
  const Corrections& corrections() const { return corrections_; }

  std::vector<std::string> lines() const {
    std::vector<std::string> lines;
    lines.reserve(entries_.size());
    for (const Entry& entry : entries_) lines.push_back(printable(entry.place + ": " + entry.text));
    return lines;
  }

 private:
  struct Entry {
    std::string place, text;
  };

  std::set<std::string, std::less<>> texts_;
  std::vector<Entry> entries_;
  Corrections corrections_;
};

}  // namespace twinray::io
