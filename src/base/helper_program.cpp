#include "base/helper_program.h"

#include <dlfcn.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>

#include "base/file_descriptor.h"
#include "base/read_file.h"

namespace twinray {

std::filesystem::path find_own_program(std::string_view name) {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&find_own_program), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  std::error_code ignored;
  const bool is_library = object != nullptr && object->l_name[0] != '\0';
  const std::filesystem::path folder =
      std::filesystem::canonical(is_library ? object->l_name : "/proc/self/exe", ignored).parent_path();
  for (const char* way : {".", "../libexec/twinray", "../../libexec/twinray", "../bin", "../../bin"}) {
    if (is_regular_file(folder / way / name, ignored)) return folder / way / name;
  }
  return {};
}

pid_t start_program(const std::string& program, std::vector<std::string> command,
                    const std::vector<InheritedFile>& files, const std::filesystem::path& folder) {
  std::vector<char*> arguments(command.size() + 1, nullptr);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  for (const auto [ours, theirs] : files) posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  pid_t id = 0;
  const int error = posix_spawnp(&id, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return id;
}

ProgramOutcome run_with_input(const std::vector<std::string>& command, std::string_view input) {
  const auto in_memory = [] { return FileDescriptor(memfd_create("twinray", MFD_CLOEXEC)); };
  const std::array streams{in_memory(), in_memory(), in_memory()};
  streams[0].write(input);
  check_posix(lseek(streams[0].number(), 0, SEEK_SET));

  const pid_t id = start_program(command.front(), command,
                                 {{streams[0].number(), 0}, {streams[1].number(), 1}, {streams[2].number(), 2}});
  int ending = 0;
  check_posix(TEMP_FAILURE_RETRY(waitpid(id, &ending, 0)));

  const auto contents = [&](int stream) {
    return read_file("/proc/self/fd/" + std::to_string(streams[stream].number()));
  };
  return {WIFEXITED(ending) ? WEXITSTATUS(ending) : -1, contents(1), contents(2)};
}

}  // namespace twinray
