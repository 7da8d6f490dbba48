#include "scene/io/formats/pbrt/document.h"

#include <fmt/format.h>

namespace twinray::io::pbrt {

Document::Document(const SourceFile& file, Importer& importer)
    : top_(file), importer_(importer), includes_(file, importer) {
  read(file);
}

std::string Document::file_name(const std::string& name, const SourceLocation& location) const {
  if (location.file == &top_ || is_url(name)) return name;
  std::error_code ignored;
  const std::filesystem::path from_top = absolute(SourceLocation{&top_}.path_of(name), ignored);
  return importer_.access().find_in_any_case(from_top) ? from_top.string() : name;
}

std::filesystem::path Document::path_of(const Parameter& parameter) const {
  std::filesystem::path path = parameter.location.resolve(file_name(parameter.strings().front(), parameter.location));
  importer_.add_dependency(path);
  return path;
}

void Document::warn_of_unread_parameters(const Statement& statement) const {
  for (const Parameter& parameter : statement.parameters) {
    if (!parameter.is_read)
      warn(parameter.location, fmt::format("{} of {} is ignored", quote(parameter.name), statement.directive));
  }
}

size_t Document::read(const SourceFile& file) {
  const std::vector<Statement>& statements = statements_[&file] = parse(file);
  for (const Statement& statement : statements) {
    if (statement.directive != "Include" && statement.directive != "Import") continue;
    const std::filesystem::path path =
        statement.location.resolve(file_name(statement.words.front(), statement.location));
    included_[&statement] =
        &includes_.include(path, statement.location, [this](const SourceFile& inner) { return read(inner); });
  }
  return statements.size();
}

void Document::visit_file(const SourceFile& file, const std::function<void(const Statement&)>& visit) const {
  for (const Statement& statement : statements_.at(&file)) {
    const auto included = included_.find(&statement);
    if (included == included_.end()) {
      visit(statement);
      continue;
    }
    // What an imported file changes does not outlast it.
    const Importer::NestingGuard guard(importer_, statement.location);
    if (statement.directive == "Import") visit({statement.location, "AttributeBegin"});
    visit_file(*included->second, visit);
    if (statement.directive == "Import") visit({statement.location, "AttributeEnd"});
  }
}

}  // namespace twinray::io::pbrt
