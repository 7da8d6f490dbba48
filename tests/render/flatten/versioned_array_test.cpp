#include <gmock/gmock.h>

#include "render/flatten/storage/pool.h"

namespace twinray {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(VersionedArray, EachReaderGetsThePagesThatItLacks) {
  VersionedArray<uint32_t> array;
  std::vector<uint32_t> values(3000, 1);
  array.assign(values);
  const Revision first = array.revision();
  EXPECT_THAT(array.changes_since(0), ElementsAre(twinray::Run{0, 3000}));

  values[5] = 2;
  array.assign(values);
  const Revision second = array.revision();
  values[2999] = 2;
  array.assign(values);
  EXPECT_THAT(array.changes_since(first), ElementsAre(twinray::Run{0, 1024}, twinray::Run{2048, 952}));
  EXPECT_THAT(array.changes_since(second), ElementsAre(twinray::Run{2048, 952}));

  const Revision third = array.revision();
  array.assign(values);
  EXPECT_THAT(array.changes_since(third), IsEmpty());
}

TEST(VersionedArray, RecordsThatReturnAsZerosAreAChange) {
  VersionedArray<uint32_t> array;
  array.assign(std::vector<uint32_t>(10, 1));
  const Revision seen = array.revision();
  array.resize(5);
  array.resize(10);
  EXPECT_THAT(array.changes_since(seen), ElementsAre(twinray::Run{0, 10}));
}

TEST(Pool, JoinsAndReusesItsGaps) {
  VersionedArray<uint32_t> array;
  Pool pool(array);
  const std::array runs{pool.allocate(10), pool.allocate(20), pool.allocate(30), pool.allocate(40)};
  pool.release(runs[0]);
  pool.release(runs[2]);
  pool.release(runs[1]);
  EXPECT_EQ(pool.allocate(55), (twinray::Run{0, 55}));
  pool.release(runs[3]);
  EXPECT_EQ(pool.allocate(50), (twinray::Run{55, 50}));
  EXPECT_EQ(array.size(), 105);
}

}  // namespace
}  // namespace twinray
