#pragma once

#include "scene/io/common/includes.h"
#include "scene/io/common/messages.h"
#include "scene/io/formats/pbrt/statement.h"

namespace twinray::io::pbrt {

/// A parsed pbrt file, with those that it includes.
class Document {
 public:
  Document(const SourceFile& file, Importer& importer);

  /// In order, with the statements of each included file in the place of its Include or Import.
  void for_each_statement(const std::function<void(const Statement&)>& visit) const { visit_file(top_, visit); }

  /// A name for Place::find(). Paths in included files are relative to the main file, but may be to their own.
  std::string file_name(const std::string& name, const Place& place) const;

  /// Of the file that the parameter names, which must exist.
  std::filesystem::path path_of(const Parameter& parameter) const;

  Importer& importer() const { return importer_; }
  void warn(const Place& place, std::string_view text) const { importer_.warnings().add(place, text); }
  void corrected(const Correction& correction) const { importer_.warnings().corrected(correction); }
  void warn_of_unread_parameters(const Statement& statement) const;

 private:
  size_t read(const SourceFile& file);
  void visit_file(const SourceFile& file, const std::function<void(const Statement&)>& visit) const;

  const SourceFile& top_;
  Importer& importer_;
  Includes includes_;
  std::map<const SourceFile*, std::vector<Statement>> statements_;
  std::map<const Statement*, const SourceFile*> included_;
};

/// Things of one kind, by the names that a file gives them.
template <typename Thing>
class Named {
 public:
  explicit Named(std::string_view kind) : kind_(kind) {}

  Thing& define(const Statement& statement, Thing thing) {
    const auto [entry, is_new] = things_.emplace(statement.words.front(), std::move(thing));
    if (!is_new) statement.place.fail("the " + std::string(kind_) + " " + quote(entry->first) + " is defined twice");
    return entry->second;
  }

  Thing& find(const std::string& name, const Place& place) {
    if (const auto found = things_.find(name); found != things_.end()) return found->second;
    place.fail(unknown_name(kind_, name, keys_of(things_)));
  }

 private:
  std::string_view kind_;
  std::map<std::string, Thing> things_;
};

}  // namespace twinray::io::pbrt
