#pragma once

#include <map>
#include <set>

#include "scene/io/formats/mitsuba/element.h"
#include "scene/io/importer/text_includes.h"

namespace twinray::io::mitsuba {

/// A parsed Mitsuba file, with those that it includes. In legacy files, from before version 2, property names have been
/// converted to snake case. The document keeps track of the elements that have been read, so that the rest can be
/// reported.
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
    bool is_legacy = false;
  };

  /// Parses a file, and returns how many elements it has.
  size_t parse(const SourceFile& source);
  /// Registers the ids, search paths and includes at and below a node, and returns how many elements are there.
  size_t prepare(pugi::xml_node node, uint32_t depth);
  void include(const Element& element, pugi::xml_node node);

  const File& file_of(pugi::xml_node node) const { return *files_by_root_.at(node.root()); }

  /// Returns a node's children, with the contents of the included file in place of each <include>.
  std::vector<pugi::xml_node> children_of(pugi::xml_node parent);
  void append_children(pugi::xml_node parent, std::vector<pugi::xml_node>& children);

  void warn_of_unread_children(pugi::xml_node parent);
  /// Replaces each $name in the text by the value of that parameter.
  std::string substitute(std::string_view text, const SourceLocation& location);
  pugi::xml_node find_id(const std::string& id, const SourceLocation& location) const;

  /// Returns the name to pass to SourceLocation::find(). The file is looked for beside the including file, then beside
  /// the main file, and then in each <path>.
  std::string search_for(const std::string& name, const SourceLocation& location) const;

  Importer& importer_;
  TextIncludes includes_;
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
