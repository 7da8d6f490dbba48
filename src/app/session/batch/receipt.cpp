#include "app/session/batch/receipt.h"

#include <sys/stat.h>

#include <fcntl.h>
#include <algorithm>

#include "app/session/output/outputs.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/read_file.h"
#include "base/write_file.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_relative_to(const fs::path& neighbour, std::span<const fs::path> paths) {
  const fs::path folder = weakly_canonical(absolute(neighbour).parent_path());
  std::vector<std::string> names;
  fs::path last_folder;
  fs::path relative_folder;
  for (const fs::path& path : paths) {
    if (names.empty() || path.parent_path() != last_folder) {
      last_folder = path.parent_path();
      std::error_code error;
      relative_folder = weakly_canonical(absolute(path).parent_path(), error).lexically_proximate(folder);
    }
    names.push_back((relative_folder / path.filename()).lexically_normal());
  }
  std::ranges::sort(names);
  return names;
}

/// It goes by the inode's ctime, which a copy that keeps an older modification time still sets.
bool has_changed_since(const fs::path& input, const fs::path& receipt) {
  struct stat own{};
  struct stat other{};
  if (stat(input.c_str(), &own) != 0 || stat(receipt.c_str(), &other) != 0) return false;
  return std::pair(own.st_ctim.tv_sec, own.st_ctim.tv_nsec) >= std::pair(other.st_mtim.tv_sec, other.st_mtim.tv_nsec);
}

constexpr std::string_view receipt_name = ".twinray-batch";

std::string hash_of_options(const BatchPlan& plan) {
  return Hasher().add(plan.hash).add(plan.layout.describe()).text();
}

/// What a receipt holds. One that is unfinished has only the model, and one that is absent has nothing.
struct Contents {
  explicit Contents(const fs::path& path) {
    std::error_code ignored;
    Record record(is_regular_file(path, ignored) ? read_file(path) : "");
    options_hash = record.take();
    files_hash = record.take();
    model = record.take();
    inputs = record.take_list();
    outputs = record.take_list();
    outcome = Outcome::take_from(record);
  }

  std::string options_hash, files_hash;
  std::string model;  ///< Relative to the receipt's folder.
  std::vector<std::string> inputs, outputs;
  Outcome outcome;
};

}  // namespace

Receipt::Receipt(const BatchModel& model, const BatchPlan& plan)
    : model_(model.path), path_(path_for(plan.layout.prefix_of(model.name))), options_hash_(hash_of_options(plan)) {
  const fs::path environment = plan.environment_of(model).value_or("");
  std::error_code ignored;
  own_options_ =
      fmt::format("{} {}", model.name,
                  (environment.has_extension() ? weakly_canonical(environment, ignored) : environment).string());
}

fs::path Receipt::path_for(const std::string& prefix) {
  fs::path path = prefix;
  // Where models share a folder, the name says whose it is.
  return path.replace_filename(path.has_filename()
                                   ? fmt::format("{}-{}", receipt_name, Hasher().add(path.filename().native()).text())
                                   : receipt_name);
}

bool Receipt::exists() const {
  std::error_code ignored;
  return is_regular_file(path_, ignored);
}

std::string Receipt::hash_with_sizes(std::span<const std::string> inputs, std::span<const std::string> outputs) const {
  Record record;
  std::error_code ignored;  // A missing file has the size -1.
  record.add(own_options_).add(model_.filename().native());
  for (const std::string& name : inputs) record.add(name).add(file_size(model_.parent_path() / name, ignored));
  for (const std::string& name : outputs) record.add(name).add(file_size(path_.parent_path() / name, ignored));
  return Hasher().add(record.bytes()).text();
}

std::optional<Outcome> Receipt::find_finished() const {
  const Contents earlier(path_);
  const auto has_changed = [&](const std::string& name) {
    return has_changed_since(model_.parent_path() / name, path_);
  };
  std::error_code ignored;
  if (earlier.options_hash != options_hash_ || !equivalent(path_.parent_path() / earlier.model, model_, ignored) ||
      earlier.files_hash != hash_with_sizes(earlier.inputs, earlier.outputs) ||
      std::ranges::any_of(earlier.inputs, has_changed))
    return std::nullopt;
  return earlier.outcome;
}

void Receipt::check_same_model() const {
  const fs::path other = path_.parent_path() / Contents(path_).model;
  std::error_code ignored;
  if (!is_regular_file(other, ignored) || !is_regular_file(model_, ignored) || equivalent(other, model_, ignored) ||
      MappedFile(other).bytes() == MappedFile(model_).bytes())
    return;
  throw InputError(
      fmt::format("{}: its files would replace those of {}, which has the same name; give both in one command, or "
                  "another -o, or --overwrite",
                  model_.string(), weakly_canonical(other, ignored).string()));
}

std::vector<fs::path> Receipt::find_outputs(const BatchPlan& plan, std::string_view ending) {
  const std::string options_hash = hash_of_options(plan);
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::recursive_directory_iterator entry("." / plan.layout.base(), fs::directory_options::skip_permission_denied,
                                              error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (!entry->path().filename().native().starts_with(receipt_name)) continue;
    const Contents receipt(entry->path());
    for (const std::string& name :
         receipt.options_hash == options_hash ? receipt.outputs : std::vector<std::string>()) {
      const fs::path path = (entry->path().parent_path() / name).lexically_normal();
      if (std::error_code ignored; name.ends_with(ending) && is_regular_file(path, ignored)) found.push_back(path);
    }
  }
  if (error) throw OutputError(fmt::format("{}: cannot be searched: {}", plan.layout.base().string(), error.message()));
  std::ranges::sort(found);
  return found;
}

void Receipt::begin() const try {
  make_folder(path_);
  if (exists()) remove_temporary_files({&path_, 1});
  // It is created in place, so that not even a temporary file is written before it exists.
  FileDescriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE)).close();
  write_file(path_, Record().add("").add("").add(names_relative_to(path_, {&model_, 1}).front()).bytes());
} catch (const std::system_error& error) {
  throw write_error(path_, error.code());
}

void Receipt::finish(std::span<const fs::path> inputs, std::span<const fs::path> outputs,
                     const Outcome& outcome) const {
  const std::vector<std::string> input_names = names_relative_to(model_, inputs);
  const std::vector<std::string> output_names = names_relative_to(path_, outputs);
  Record record;
  record.add(options_hash_)
      .add(hash_with_sizes(input_names, output_names))
      .add(names_relative_to(path_, {&model_, 1}).front());
  outcome.add_to(record.add_list(input_names).add_list(output_names));
  write_file(path_, record.bytes());
  // An input may have changed while the model was being rendered.
  std::error_code ignored;
  last_write_time(path_, started_at_, ignored);
}

}  // namespace twinray
