#include "scene/io/formats/converted/reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "base/helper_program.h"
#include "base/in_quotes.h"
#include "base/printable.h"
#include "base/read_file.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/paths.h"
#include "scene/io/formats/gltf/item.h"
#include "scene/io/formats/gltf/reader.h"
#include "scene/io/importer/importer.h"

namespace twinray::io {
namespace {

/// A converter's status when its message says why it has refused the file.
constexpr int converter_refused = 2;

ProgramOutcome run_converter(const SourceFile& file, const std::vector<std::string>& command,
                             std::string_view input) try {
  return run_with_input(command, input);
} catch (const std::system_error& error) {
  file.fail(fmt::format("reading it needs {}, which cannot be run: {}", command.front(), error.code().message()));
}

void require_success(const SourceFile& file, const ProgramOutcome& outcome) {
  if (outcome.status == 0) return;
  file.fail(outcome.status == converter_refused
                ? printable(outcome.errors.substr(0, 600))
                : "the file is damaged, or needs more memory or time than its size allows");
}

FileContents read_converted(const SourceFile& file, std::string glb, const Selection& selection, Importer& importer) {
  SourceFile converted(file.path(), std::move(glb), file.access());
  converted.mark_as_converted();
  return read_gltf(converted, selection, importer);
}

/// Returns the interpreter that is named in the environment, or else that of the tests' build, or else the system's.
std::string python_for_usd() {
  if (const char* named = std::getenv("TWINRAY_PYTHON"); named != nullptr && *named != '\0') return named;
  const std::filesystem::path of_build = find_own_program("../venv/bin/python");
  return of_build.empty() ? "python3" : of_build.lexically_normal().string();
}

}  // namespace

FileContents read_through_assimp(const SourceFile& file, const Selection& selection, Importer& importer) {
  const std::filesystem::path helper = find_own_program("twinray-assimp");
  if (helper.empty()) file.fail("reading it needs twinray-assimp, which is built where libassimp-dev is installed");
  const std::string extension = format_extension(file.path());
  ProgramOutcome outcome = run_converter(file, {helper, extension}, file.contents());
  require_success(file, outcome);
  return read_converted(file, std::move(outcome.output), selection, importer);
}

FileContents read_usd(const SourceFile& file, const Selection& selection, Importer& importer) {
  const std::filesystem::path script = find_own_program("twinray-usd/__main__.py");
  if (script.empty()) file.fail("reading it needs twinray-usd, which is missing from this installation");
  if (is_gzipped(file.path())) file.fail("a USD file cannot be read through gzip");
  ProgramOutcome outcome =
      run_converter(file,
                    {python_for_usd(), "-B", script.parent_path(), absolute_path_of(file.path()),
                     selection.inherited_choices.variant.value_or(""), selection.choices.variant.value_or("")},
                    {});

  // The first line of the output is a JSON object. It lists the files that USD has read, and nothing of the result may
  // show unless the scene was allowed to read them all.
  const size_t end = outcome.output.find('\n');
  if (end == std::string::npos) require_success(file, outcome);
  SourceFile line(file.path(), outcome.output.substr(0, end), file.access());
  line.mark_as_converted();
  const json::Value value = json::parse(line);
  const gltf::Item report(json::Entry("the converter's report", value));
  for (const json::Entry& name : report.list("files")) {
    const std::filesystem::path path = name.as_name();
    if (identity_of(path) == identity_of(file.path())) continue;
    importer.add_dependency(path);
    file.with_error_context([&] { file.access().note_as_read(path, file.access().peek(path).bytes()); });
  }
  require_success(file, outcome);

  Selection chosen = selection;
  chosen.inherited_choices.variant.reset();
  chosen.choices.variant = report.find("variant") ? std::optional(report.text("variant")) : std::nullopt;
  FileContents contents = read_converted(file, outcome.output.substr(end + 1), chosen, importer);

  std::vector<std::string> quoted;
  contents.variants.clear();
  for (const json::Entry& name : report.list("variants"))
    quoted.push_back(quote(contents.variants.emplace_back(name.as_string())));
  if (!quoted.empty() && !chosen.choices.variant)
    importer.note(fmt::format("{} has the variants {}; --variant chooses one", file.path().filename().string(),
                              fmt::join(quoted, ", ")));
  if (!quoted.empty() && importer.may_be_saved())
    importer.note(fmt::format("a packed copy of {} has only the variants that are shown, whereas a reference keeps all",
                              file.path().filename().string()));
  return contents;
}

}  // namespace twinray::io
