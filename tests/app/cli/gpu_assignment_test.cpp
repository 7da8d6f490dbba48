#include "app/mpi/gpu_assignment.h"

#include <gmock/gmock.h>

namespace twinray::mpi {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using Inventory = std::vector<std::vector<std::string>>;

TEST(GpuAssignment, RanksThatEachSeeTheirOwnGpuAllTakeIt) {
  EXPECT_THAT(assign_gpus(Inventory{{"a"}, {"b"}, {"c"}}), testing::Each(FieldsAre(0, true)));
}

TEST(GpuAssignment, RanksThatSeeTheSameGpusTakeThemInTurn) {
  EXPECT_THAT(assign_gpus(Inventory(4, {"a", "b"})),
              ElementsAre(FieldsAre(0, true), FieldsAre(1, true), FieldsAre(0, false), FieldsAre(1, false)));
}

TEST(GpuAssignment, ARankWithOneGpuKeepsItAndOneWithNoGpuGetsNone) {
  EXPECT_THAT(assign_gpus(Inventory{{"a", "b"}, {}, {"a"}}),
              ElementsAre(FieldsAre(1, true), FieldsAre(0, false), FieldsAre(0, true)));
}

}  // namespace
}  // namespace twinray::mpi
