#include <gmock/gmock.h>

#include "render/debug/arithmetic.h"

namespace twinray {
namespace {

TEST(ABuildWithContraction, FailsItsProbes) {
  EXPECT_THAT(find_arithmetic_faults(operate_on_cpu),
              testing::ElementsAre(
                  "unfused product and sum of 0x1p+0, -0x1.fffffcp-1 is 0x1.000002p-23, but IEEE 754 gives 0x1p-23"));
}

}  // namespace
}  // namespace twinray
