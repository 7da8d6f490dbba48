#include "app/cli/program.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <pty.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <iterator>
#include <sstream>
#include <thread>

#include "base/read_file.h"
#include "support/json.h"

namespace twinray::test {
namespace {

namespace fs = std::filesystem;

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  std::ranges::transform(strings, pointers.begin(), [](std::string& each) { return each.data(); });
  return pointers;
}

/// Opens a pipe or a terminal, and returns its read end and its write end.
std::array<int, 2> open_channel(ErrorStream kind) {
  std::array<int, 2> ends{};
  check_posix(kind == ErrorStream::terminal ? openpty(ends.data(), &ends[1], nullptr, nullptr, nullptr)
                                            : pipe(ends.data()));
  return ends;
}

/// Applies the limits in the child of fork(). Other threads' locks may be held there, so only system calls are safe.
bool apply_limits(const Conditions& conditions) {
  const auto limit = [](int resource, std::optional<rlim_t> bytes) {
    const rlimit both{bytes.value_or(0), bytes.value_or(0)};
    return !bytes || setrlimit(resource, &both) == 0;
  };
  constexpr uid_t nobody = 65534;
  return limit(RLIMIT_FSIZE, conditions.file_size_limit) && limit(RLIMIT_AS, conditions.memory_limit) &&
         (!conditions.unprivileged || geteuid() != 0 || setuid(nobody) == 0);
}

}  // namespace

fs::path find_render() {
  if (const char* chosen = std::getenv("TWINRAY_RENDER")) return fs::absolute(chosen);
  const fs::path here = fs::read_symlink("/proc/self/exe").parent_path();
  return exists(here / "render") ? here / "render" : here / "../../bin/render";
}

Program::Program(const fs::path& folder, const std::string& arguments, const Conditions& conditions)
    : output_(memfd_create("output", MFD_CLOEXEC)) {
  std::istringstream command("render " + arguments);
  std::vector<std::string> words(std::istream_iterator<std::string>(command), {});
  if (conditions.ranks > 0) {
    words.front() = find_render().replace_filename("render-mpi");
    words.insert(words.begin(),
                 {"mpirun", "--allow-run-as-root", "--oversubscribe", "-n", std::to_string(conditions.ranks)});
  }
  std::vector<std::string> variables = conditions.environment;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view name(*inherited, std::strcspn(*inherited, "=") + 1);
    const auto overrides = [&](const std::string& variable) { return variable.starts_with(name); };
    if (std::ranges::none_of(conditions.environment, overrides)) variables.emplace_back(*inherited);
  }
  const std::vector<char*> argv = null_terminated(words);
  const std::vector<char*> envp = null_terminated(variables);

  // Opened here, since an unprivileged child might not reach it by name.
  const FileDescriptor program(open(find_render().c_str(), O_RDONLY | O_CLOEXEC));
  const auto [reading_end, writing_end] = open_channel(conditions.error_stream);
  error_reader_.emplace(reading_end);
  const FileDescriptor error_writer(writing_end);
  if (conditions.error_stream == ErrorStream::full_pipe) {
    error_writer.write(std::string(check_posix(fcntl(writing_end, F_GETPIPE_SZ)), ' '));
  }

  id_ = check_posix(fork());
  if (id_ != 0) return;
  if (dup2(output_.number(), STDOUT_FILENO) >= 0 && dup2(error_writer.number(), STDERR_FILENO) >= 0 &&
      chdir(folder.c_str()) == 0 && apply_limits(conditions)) {
    conditions.ranks > 0 ? execvpe(argv[0], argv.data(), envp.data())
                         : fexecve(program.number(), argv.data(), envp.data());
  }
  _exit(Result::could_not_start);
}

Program::~Program() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Program::read_errors() {
  std::array<char, 4096> buffer{};
  const ssize_t count = read(error_reader_->number(), buffer.data(), buffer.size());
  if (count > 0) errors_.append(buffer.data(), count);
  return count > 0;
}

bool Program::wait_for_message(std::string_view text) {
  while (errors_.find(text) == std::string::npos) {
    if (!read_errors()) return false;
  }
  return true;
}

void Program::wait_until_it_handles(int signal) const {
  for (uint64_t handled = 0; (handled >> (signal - 1) & 1) == 0 && !has_ended(); std::this_thread::yield()) {
    std::ifstream status(fmt::format("/proc/{}/status", id_));
    for (std::string word; status >> word;) {
      if (word == "SigCgt:") status >> std::hex >> handled;
    }
  }
}

void Program::send(int signal) const { check_posix(kill(id_, signal)); }

std::vector<pid_t> Program::children() const {
  std::vector<pid_t> found;
  for (const fs::directory_entry& process : fs::directory_iterator("/proc")) {
    std::ifstream status(process.path() / "status");
    pid_t id = 0;
    pid_t parent = 0;
    for (std::string word; parent == 0 && status >> word;) {
      if (word == "Pid:") status >> id;
      if (word == "PPid:") status >> parent;
    }
    if (parent == id_) found.push_back(id);
  }
  return found;
}

bool Program::has_ended() const {
  siginfo_t ending{};
  check_posix(waitid(P_PID, id_, &ending, WEXITED | WNOHANG | WNOWAIT));
  return ending.si_pid != 0;
}

Result Program::finish() {
  while (read_errors()) {
  }
  int ending = 0;
  check_posix(waitpid(std::exchange(id_, 0), &ending, 0));
  std::string output(check_posix(lseek(output_.number(), 0, SEEK_END)), '\0');
  check_posix(pread(output_.number(), output.data(), output.size(), 0));
  return {WIFEXITED(ending) ? WEXITSTATUS(ending) : -WTERMSIG(ending), output, errors_};
}

std::string json_at(const std::string& json, const char* pointer) {
  return Json::parse(json).at_pointer(pointer).dump();
}

void ProgramTest::write_scene(const std::string& name, const std::string& settings, const std::string& nodes) const {
  folder.write(name, R"({
    "camera": {"position": [0, 2, 4], "look_at": [0, 0.5, 0]},
    "render": {)" + settings +
                         R"(},
    "environment": {"color": [0.25, 0.5, 0.125]},
    "materials": {"olive": {"type": "diffuse", "color": [0.5, 0.5, 0]}},
    "nodes": [)" + nodes +
                         R"(
      {"shape": {"type": "quad", "size": [4, 6]}, "material": "olive"},
      {"shape": {"type": "sphere", "radius": 0.5}, "translate": [0, 0.5, 0], "material": "olive"},
      {"light": {"type": "point", "intensity": [9, 9, 9]}, "translate": [1, 3, 1]}
    ]})");
}

std::string ProgramTest::stats_of(const std::string& arguments, const Conditions& conditions) const {
  const Result result = render(arguments + " --stats stats.json", conditions);
  EXPECT_EQ(result.status, 0) << arguments << '\n' << result.errors;
  return read_file(at("stats.json"));
}

void ProgramTest::expect_refusal(const std::string& arguments, int status, const std::string& text,
                                 const Conditions& conditions) const {
  SCOPED_TRACE(arguments);
  const std::vector<std::string> files_before = file_names();
  const Result result = render(arguments, conditions);
  EXPECT_EQ(result.status, status);
  EXPECT_EQ(result.output, "");
  EXPECT_THAT(result.errors, testing::AllOf(testing::MatchesRegex("error: [^\n]*\n"), testing::HasSubstr(text)));
  EXPECT_EQ(file_names(), files_before);
}

std::vector<std::string> ProgramTest::file_names() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder.path())) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

}  // namespace twinray::test
