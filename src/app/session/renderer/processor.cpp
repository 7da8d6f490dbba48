#include "app/session/renderer/processor.h"

namespace twinray {

const char* find_processor_problem() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
    return "Twinray needs a processor with AVX2, FMA and BMI2, as most have had since 2015";
#endif
  return nullptr;
}

}  // namespace twinray
