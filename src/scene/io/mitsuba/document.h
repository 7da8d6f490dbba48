#pragma once

#include <map>
#include <set>

#include "scene/io/mitsuba/element.h"
#include "scene/io/warnings.h"

namespace twinray::io::mitsuba {

/// A parsed Mitsuba file. It keeps track of the elements that have been read, so that the rest can be reported.
class Document {
 public:
  Document(const SourceFile& file, Warnings& warnings);

  Element scene() { return {*this, xml_.document_element()}; }

  void warn_of_unread_elements() { warn_of_unread_children(xml_.document_element()); }

  /// Of every file that is named anywhere, read or not.
  const std::vector<std::pair<std::string, Place>>& file_names() const { return file_names_; }

 private:
  friend class Element;

  void index_ids(pugi::xml_node parent, uint32_t depth);
  void warn_of_unread_children(pugi::xml_node parent);
  std::string substitute(std::string_view text, const Place& place) const;
  pugi::xml_node find_id(const std::string& id, const Place& place) const;

  const SourceFile& file_;
  Warnings& warnings_;
  pugi::xml_document xml_;
  std::map<std::string, std::string, std::less<>> defaults_;
  std::map<std::string, pugi::xml_node> ids_;
  std::set<pugi::xml_node> read_;
  std::set<pugi::xml_node> skipped_;
  std::vector<std::pair<std::string, Place>> file_names_;
};

}  // namespace twinray::io::mitsuba
