#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "scene/io/source_file.h"

namespace twinray::io {

/// What was dropped or approximated. Each text is kept once, with the first place that gave rise to it.
class Warnings {
 public:
  void add(const Place& place, std::string_view text) {
    if (!contains(text)) entries_.push_back({place.describe(), std::string(text)});
  }

  void add(const Warnings& others) {
    for (const Entry& entry : others.entries_) {
      if (!contains(entry.text)) entries_.push_back(entry);
    }
  }

  std::vector<std::string> lines() const {
    std::vector<std::string> lines;
    lines.reserve(entries_.size());
    for (const Entry& entry : entries_) lines.push_back(entry.place + ": " + entry.text);
    return lines;
  }

 private:
  struct Entry {
    std::string place, text;
  };

  bool contains(std::string_view text) const {
    return std::ranges::find(entries_, text, &Entry::text) != entries_.end();
  }

  std::vector<Entry> entries_;
};

}  // namespace twinray::io
