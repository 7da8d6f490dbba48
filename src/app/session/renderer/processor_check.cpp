// Compiled for any x86-64 processor, and run before all other code of the program or the library.

#include <unistd.h>

#include <cstdio>

#ifdef __x86_64__
namespace {

[[gnu::constructor(101)]] void check_processor() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) return;
  std::fputs("error: Twinray needs a processor with AVX2, FMA and BMI2, as most have had since 2015\n", stderr);
  _exit(3);
}

}  // namespace
#endif
