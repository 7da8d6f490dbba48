#pragma once

#include "scene/io/common/messages.h"
#include "scene/io/formats/pbrt/statement.h"
#include "scene/io/importer/text_includes.h"

namespace twinray::io::pbrt {

/// A parsed pbrt file, with those that it includes.
class Document {
 public:
  Document(const SourceFile& file, Importer& importer);

  /// Visits the statements in order, with those of each included file in place of its Include or Import.
  void for_each_statement(const std::function<void(const Statement&)>& visit) const { visit_file(top_, visit); }

  /// Returns the name to pass to SourceLocation::find(). A path in an included file is tried relative to the main file
  /// first, and then to its own.
  std::string file_name(const std::string& name, const SourceLocation& location) const;

  /// Returns the path of the file that the parameter names, which must exist.
  std::filesystem::path path_of(const Parameter& parameter) const;

  Importer& importer() const { return importer_; }
  void warn(const SourceLocation& location, std::string_view text) const { importer_.warnings().add(location, text); }
  void corrected(const Correction& correction) const { importer_.warnings().corrected(correction); }
  void warn_of_unread_parameters(const Statement& statement) const;

 private:
  size_t read(const SourceFile& file);
  void visit_file(const SourceFile& file, const std::function<void(const Statement&)>& visit) const;

  const SourceFile& top_;
  Importer& importer_;
  TextIncludes includes_;
  std::map<const SourceFile*, std::vector<Statement>> statements_;
  std::map<const Statement*, const SourceFile*> included_;
};

/// A table of definitions of one kind, such as materials, by the names that a file gives them.
template <typename Value>
class NamedTable {
 public:
  explicit NamedTable(std::string_view kind) : kind_(kind) {}

  Value& define(const Statement& statement, Value value) {
    const auto [entry, is_new] = values_.emplace(statement.words.front(), std::move(value));
    if (!is_new) statement.location.fail("the " + std::string(kind_) + " " + quote(entry->first) + " is defined twice");
    return entry->second;
  }

  Value& find(const std::string& name, const SourceLocation& location) {
    if (const auto found = values_.find(name); found != values_.end()) return found->second;
    location.fail(unknown_name(kind_, name, keys_of(values_)));
  }

 private:
  std::string_view kind_;
  std::map<std::string, Value> values_;
};

}  // namespace twinray::io::pbrt
