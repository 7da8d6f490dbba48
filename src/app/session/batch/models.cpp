#include "app/session/batch/models.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include <fmt/ranges.h>
#include "app/session/batch/receipt.h"
#include "base/error.h"
#include "base/lowercase.h"
#include "base/read_file.h"
#include "scene/io/common/paths.h"
#include "scene/io/common/utf8.h"
#include "scene/io/formats.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

fs::path without_gz(const fs::path& path) { return io::is_gzipped(path) ? fs::path(path).replace_extension() : path; }

void add_files(const fs::path& folder, std::span<const std::string> extensions, std::vector<fs::path>& files,
               std::vector<std::string>& warnings) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const fs::path& path = entry->path();
    std::error_code ignored;
    if (path.filename().native().starts_with('.')) continue;
    if (!entry->is_directory(ignored)) {
      if (std::ranges::count(extensions, lowercase_extension(without_gz(path))) > 0) files.push_back(path);
    } else if (entry->is_symlink(ignored)) {
      warnings.push_back(path.string() + ": a link to a folder is not followed; name it as an input of its own");
    } else {
      add_files(path, extensions, files, warnings);
    }
  }
  if (error) warnings.push_back(fmt::format("{}: the folder cannot be read: {}", folder.string(), error.message()));
}

/// A model whose name is still to be made unique.
struct Candidate {
  BatchModel model;
  fs::path within_input;  ///< With its extension.
};

bool is_fitted_mesh(const std::string& path) {
  std::error_code ignored;
  return path.ends_with(fitted_mesh_name) &&
         exists(Receipt::path_for(path.substr(0, path.size() - fitted_mesh_name.size())), ignored);
}

std::vector<std::string> model_extensions() {
  std::vector<std::string> extensions = io::all_formats().extensions();
  std::erase_if(extensions,
                [](const std::string& extension) { return !io::all_formats().format_of("a" + extension).is_model; });
  return extensions;
}

void add_folder(const fs::path& folder, std::vector<Candidate>& found, std::vector<std::string>& warnings) {
  for (const fs::path& path : find_files(folder, model_extensions(), warnings)) {
    if (!is_fitted_mesh(path))
      found.push_back(
          {BatchModel{.path = path, .root = folder, .is_from_folder = true}, path.lexically_relative(folder)});
  }
}

fs::path folder_of(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

void add_list(const fs::path& list, std::vector<Candidate>& found, std::vector<std::string>& warnings) {
  const fs::path folder = absolute(folder_of(list)).lexically_normal();
  for (const std::string& line : read_list(list)) {
    const fs::path path = (list.parent_path() / line).lexically_normal();
    const fs::path within = absolute(path).lexically_normal().lexically_relative(folder);
    const bool is_inside = !within.empty() && *within.begin() != "..";
    if (std::error_code ignored; is_directory(path, ignored)) {
      add_folder(path, found, warnings);
    } else {
      found.push_back({BatchModel{.path = path, .root = is_inside ? folder_of(list) : folder_of(path)},
                       is_inside ? within : path.filename()});
    }
  }
}

/// The label formats are JSON, which can name only files whose names are UTF-8. Any other byte becomes %XX.
std::string as_utf8(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    const std::string_view valid = io::valid_utf8_prefix(name);
    text += valid.empty() ? fmt::format("%{:02X}", static_cast<uint8_t>(name.front())) : std::string(valid);
    name.remove_prefix(std::max<size_t>(valid.size(), 1));
  }
  return text;
}

/// Returns a model's name. A higher `detail` tells it from more others: first by its extension, and then by the folders
/// above it.
std::string name_of(const Candidate& candidate, size_t detail, bool needs_extension) {
  fs::path name = needs_extension ? candidate.within_input : without_gz(candidate.within_input).replace_extension();
  // A file called "...glb" would otherwise have the name "..".
  if (name.filename() == "." || name.filename() == "..") name = candidate.within_input;
  fs::path above = absolute(candidate.model.path).lexically_normal();
  for ([[maybe_unused]] const fs::path& part : candidate.within_input) above = above.parent_path();
  for (; detail > 0 && above.has_filename(); --detail, above = above.parent_path()) name = above.filename() / name;
  return as_utf8(name.native());
}

void give_unique_names(std::vector<Candidate>& candidates) {
  std::map<fs::path, size_t> same_stem;
  const auto stem_of = [](const Candidate& candidate) {
    return without_gz(absolute(candidate.model.path).lexically_normal()).replace_extension();
  };
  for (const Candidate& candidate : candidates) ++same_stem[stem_of(candidate)];

  std::vector<size_t> details(candidates.size());
  constexpr size_t deepest = 64;
  for (size_t round = 0, clashes = 1; clashes > 0; ++round) {
    std::map<std::string, size_t> users;
    for (size_t index = 0; index < candidates.size(); ++index) {
      Candidate& candidate = candidates[index];
      ++users[candidate.model.name =
                  name_of(candidate, details[index], round > deepest || same_stem[stem_of(candidate)] > 1)];
    }
    clashes = 0;
    for (size_t index = 0; index < candidates.size(); ++index) {
      if (users[candidates[index].model.name] == 1) continue;
      if (round > deepest)
        throw InputError(candidates[index].model.path.string() + ": another model would have the same name");
      ++details[index];
      ++clashes;
    }
  }
}

}  // namespace

std::vector<fs::path> find_files(const fs::path& folder, std::span<const std::string> extensions,
                                 std::vector<std::string>& warnings) {
  std::vector<fs::path> files;
  add_files(folder, extensions, files, warnings);
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> read_list(const fs::path& path) {
  const std::string text = read_file(path);
  if (text.find('\0') != std::string::npos) throw InputError(path.string() + ": a list must be text in UTF-8");
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::vector<std::string> lines;
  for (size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
       (start = text.find_first_not_of(" \t\r\n", start)) != std::string::npos;) {
    const size_t end = text.find_first_of("\r\n", start);
    const std::string line = text.substr(start, end - start);
    if (!line.starts_with('#')) lines.push_back(line.substr(0, line.find_last_not_of(" \t") + 1));
    start = end;
  }
  return lines;
}

std::vector<BatchModel> find_models(std::span<const fs::path> inputs, std::vector<std::string>& warnings) {
  std::vector<Candidate> found;
  for (const fs::path& input : inputs) {
    if (std::error_code ignored; is_directory(input, ignored)) {
      add_folder(input, found, warnings);
    } else if (lowercase_extension(input) == ".txt") {
      add_list(input, found, warnings);
    } else {
      found.push_back({BatchModel{.path = input, .root = folder_of(input)}, input.filename()});
    }
  }
  std::set<fs::path> seen;
  std::erase_if(
      found, [&](const Candidate& each) { return !seen.insert(absolute(each.model.path).lexically_normal()).second; });
  if (found.empty())
    throw InputError(
        fmt::format("the inputs hold no models; a folder is searched for {}", fmt::join(model_extensions(), " ")));

  give_unique_names(found);
  std::vector<BatchModel> models(found.size());
  std::ranges::transform(found, models.begin(), &Candidate::model);
  std::ranges::sort(models, {}, &BatchModel::name);
  return models;
}

}  // namespace twinray
