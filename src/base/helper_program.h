#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace twinray {

/// Finds a program that is installed with Twinray, from where the present program or library is. Returns an
/// empty path if it is not there.
std::filesystem::path find_own_program(std::string_view name);

/// A file descriptor of this process, and the number that a new process gets it under.
struct InheritedFile {
  int ours, theirs;
};

/// Starts a program in a folder, and returns its process id. A name with no slash is looked for on the PATH. Throws
/// std::system_error.
pid_t start_program(const std::string& program, std::vector<std::string> command,
                    const std::vector<InheritedFile>& files, const std::filesystem::path& folder = {});

struct ProgramOutcome {
  int status;  ///< Its exit status, or -1 if a signal ended it.
  std::string output, errors;
};

/// Runs a program to its end, with a seekable file of these bytes as its standard input. Throws as start_program()
/// does.
ProgramOutcome run_with_input(const std::vector<std::string>& command, std::string_view input);

}  // namespace twinray
