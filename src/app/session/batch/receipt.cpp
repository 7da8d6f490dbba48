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
  fs::path way_there;
  for (const fs::path& path : paths) {
    if (names.empty() || path.parent_path() != last_folder) {
      last_folder = path.parent_path();
      std::error_code error;
      way_there = weakly_canonical(absolute(path).parent_path(), error).lexically_proximate(folder);
    }
    names.push_back((way_there / path.filename()).lexically_normal());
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

}  // namespace

Receipt::Receipt(fs::path model, const std::string& prefix, std::string hash)
    : model_(std::move(model)), path_(path_for(prefix)), hash_(std::move(hash)) {}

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
  record.add(hash_).add(model_.filename().native());
  for (const std::string& name : inputs) record.add(name).add(file_size(model_.parent_path() / name, ignored));
  for (const std::string& name : outputs) record.add(name).add(file_size(path_.parent_path() / name, ignored));
  return Hasher().add(record.bytes()).text();
}

std::optional<Outcome> Receipt::find_finished() const {
  if (!exists()) return std::nullopt;
  Record record(read_file(path_));
  const std::string hash = record.take();
  const std::vector<std::string> inputs = record.take_list();
  const std::vector<std::string> outputs = record.take_list();
  const auto has_changed = [&](const std::string& name) {
    return has_changed_since(model_.parent_path() / name, path_);
  };
  if (hash != hash_with_sizes(inputs, outputs) || std::ranges::any_of(inputs, has_changed)) return std::nullopt;
  return Outcome::take_from(record);
}

void Receipt::begin() const try {
  make_folder(path_);
  if (exists()) remove_temporary_files({&path_, 1});
  // It is emptied in place, so that nothing of the model is written before it exists.
  FileDescriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE)).close();
} catch (const std::system_error& error) {
  throw OutputError(fmt::format("{}: cannot be written: {}", path_.string(), error.code().message()));
}

void Receipt::finish(std::span<const fs::path> inputs, std::span<const fs::path> outputs,
                     const Outcome& outcome) const {
  const std::vector<std::string> input_names = names_relative_to(model_, inputs);
  const std::vector<std::string> output_names = names_relative_to(path_, outputs);
  Record record;
  outcome.add_to(record.add(hash_with_sizes(input_names, output_names)).add_list(input_names).add_list(output_names));
  write_file(path_, record.bytes());
  // An input may have changed while the model was being rendered.
  std::error_code ignored;
  last_write_time(path_, started_at_, ignored);
}

}  // namespace twinray
