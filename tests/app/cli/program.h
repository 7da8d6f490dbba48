#pragma once

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <optional>
#include <string>
#include <vector>

#include "base/file_descriptor.h"
#include "support/files.h"
#include "support/gpu_skipping.h"

// Runs the real `render`: the one that TWINRAY_RENDER names, else the one beside the test program, else the build's.

namespace twinray::test {

/// What the program's standard error is connected to.
enum class ErrorStream : uint8_t { pipe, full_pipe, terminal };

/// The environment and the limits under which the program runs.
struct Conditions {
  std::vector<std::string> environment;  ///< NAME=VALUE entries that override the test's own.
  std::optional<rlim_t> file_size_limit;
  std::optional<rlim_t> memory_limit;
  bool unprivileged = false;
  ErrorStream error_stream = ErrorStream::pipe;
  int ranks = 0;  ///< If above 0, mpirun starts that many ranks of `render-mpi` instead.
};

std::filesystem::path find_render();

struct Result {
  static constexpr int could_not_start = 127;

  int status;  ///< Minus the signal's number, if one killed the program.
  std::string output;
  std::string errors;
};

/// A running `render`, which is killed if nobody waits for it.
class Program {
 public:
  /// `arguments` are separated by spaces.
  Program(const std::filesystem::path& folder, const std::string& arguments, const Conditions& conditions = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Waits for text on standard error. Returns false if the program ends without writing it.
  bool wait_for_message(std::string_view text);
  void wait_until_it_handles(int signal) const;
  void send(int signal) const;
  std::vector<pid_t> children() const;
  bool has_ended() const;
  Result finish();

 private:
  bool read_errors();

  FileDescriptor output_;
  std::optional<FileDescriptor> error_reader_;
  std::string errors_;
  pid_t id_ = 0;
};

/// The value at a JSON pointer such as "/seconds/load", as compact JSON. Throws if there is none.
std::string json_at(const std::string& json, const char* pointer);

/// A fixture with a folder to run in. The folder starts with scene.json, which renders in an instant.
class ProgramTest : public testing::Test {
 protected:
  static constexpr const char* small = R"("width": 16, "height": 12, "spp": 4)";

  ProgramTest() { write_scene("scene.json"); }

  /// Writes a scene with a ball on a floor under a point light. `settings` are the members of "render"; further `nodes`
  /// end in a comma.
  void write_scene(const std::string& name, const std::string& settings = small, const std::string& nodes = "") const;

  Result render(const std::string& arguments, const Conditions& conditions = {}) const {
    return Program(folder.path(), arguments, conditions).finish();
  }

  /// Returns the --stats of a run, and expects the run to succeed.
  std::string stats_of(const std::string& arguments, const Conditions& conditions = {}) const;
  std::string hash_of(const std::string& arguments, const Conditions& conditions = {}) const {
    return json_at(stats_of(arguments, conditions), "/image_hash");
  }

  /// Expects the status and one line of error that holds the text, with no rendering done and no file made.
  void expect_refusal(const std::string& arguments, int status, const std::string& text,
                      const Conditions& conditions = {}) const;

  std::filesystem::path at(const std::string& name) const { return folder.path() / name; }

  /// Returns the sorted names in the folder, including hidden files.
  std::vector<std::string> file_names() const;

  TemporaryFolder folder;
};

/// A fixture whose tests are skipped where the GPU cannot be used.
class GpuProgramTest : public ProgramTest {
 protected:
  void SetUp() override {
    const Result result = render("--gpu scene.json");
    if (result.errors.starts_with("error: the GPU cannot be used")) TWINRAY_SKIP_FOR_GPU(result.errors);
  }
};

}  // namespace twinray::test
