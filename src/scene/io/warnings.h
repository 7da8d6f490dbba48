#pragma once

#include <set>
#include <string>
#include <vector>

#include "scene/io/source_file.h"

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

  std::set<std::string, std::less<>> texts_;
  std::vector<Entry> entries_;
};

}  // namespace twinray::io
