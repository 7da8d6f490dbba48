// This file is linked into the programs alone. Its check runs before any code that may use newer instructions.

#include <unistd.h>

#include <cstdio>
#include <initializer_list>

#include "app/session/renderer/processor.h"

namespace {

[[gnu::constructor(101)]] void exit_on_old_processor() {
  const char* problem = twinray::find_processor_problem();
  if (problem == nullptr) return;
  for (const char* text : {"error: ", problem, "\n"}) std::fputs(text, stderr);
  _exit(3);
}

}  // namespace
