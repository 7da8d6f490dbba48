#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace twinray {

/// Finds a program that is installed with Twinray, from where the present program or library is. Returns an
/// empty path if it is not there.
std::filesystem::path find_own_program(std::string_view name);

struct ProgramOutcome {
  int status;  ///< Its exit status, or -1 if a signal ended it.
  std::string output, errors;
};

/// Runs a program to its end, with a seekable file of these bytes as its standard input. A name with no slash is looked
/// for on the PATH. Throws std::system_error.
ProgramOutcome run_with_input(std::vector<std::string> command, std::string_view input);

}  // namespace twinray
