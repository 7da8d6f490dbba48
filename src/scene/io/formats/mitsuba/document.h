#pragma once

#include <map>
#include <set>

#include "scene/io/common/includes.h"
#include "scene/io/formats/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// A parsed Mitsuba file, with those that it includes. Files from before version 2 have had their names respelt. It
/// keeps track of the elements that have been read, so that the rest can be reported.
class Document {
 public:
  Document(const SourceFile& file, const Selection& selection, Importer& importer);

  Element scene() { return {*this, top_}; }

  void warn_of_unread_elements() { warn_of_unread_children(top_); }

 private:
  friend class Element;

  struct File {
    const SourceFile* source = nullptr;
    pugi::xml_document xml;
    bool is_old = false;
  };

  /// Returns how many elements it has.
  size_t parse(const SourceFile& source);
  size_t prepare(pugi::xml_node node, uint32_t depth);
  void include(const Element& element, pugi::xml_node node);

  const File& file_of(pugi::xml_node node) const { return *files_by_root_.at(node.root()); }

  /// With the contents of included files in the place of each <include>.
  std::vector<pugi::xml_node> children_of(pugi::xml_node parent);
  void append_children(pugi::xml_node parent, std::vector<pugi::xml_node>& children);

  void warn_of_unread_children(pugi::xml_node parent);
  std::string substitute(std::string_view text, const Place& place);
  pugi::xml_node find_id(const std::string& id, const Place& place) const;

  /// A name for Place::find(): relative to the first of the including file, the main file and each <path> that has it.
  std::string search_for(const std::string& name, const Place& place) const;

  Importer& importer_;
  Includes includes_;
  std::map<const SourceFile*, File> files_;
  std::map<pugi::xml_node, const File*> files_by_root_;
  std::map<pugi::xml_node, pugi::xml_node> included_;  ///< For each <include>, the top element of its file.
  pugi::xml_node top_;

  std::vector<std::filesystem::path> search_path_;
  std::map<std::string, std::string, std::less<>> parameters_;
  std::set<std::string> unused_defines_;
  std::map<std::string, pugi::xml_node> ids_;
  std::set<pugi::xml_node> read_;
  std::set<pugi::xml_node> skipped_;
};

}  // namespace twinray::io::mitsuba
