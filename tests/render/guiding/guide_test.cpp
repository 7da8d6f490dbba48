#include "render/guiding/cell_fitting.h"
#include "render/kernel/sampling_checks.h"

namespace twinray::kernel {
namespace {

/// A guide of six cells, each of which has seen light from a few directions of its own, and little from any other.
class TrainedGuide {
 public:
  TrainedGuide() {
    test::Random random;
    std::vector<CellTotals> totals(Side::count);
    for (uint32_t side = 0; side < Side::count; ++side) {
      for (uint32_t count = 0; count < 3 * side; ++count)
        totals[side].bins[random.bits() % DirectionHistogram::bins] += random.unit();
      totals[side].classes[0].vertices = {1e4f, 1e4f};
    }
    fit_cells(totals, nodes_, 0, cells_);
    for (GuideCell& cell : cells_) cell.params[static_cast<uint32_t>(BsdfClass::matte)].guided_fraction = 0.6f;
  }

  VertexGuide at(Vec3 normal) const {
    return {{{}, {nodes_.data(), Side::count}, {cells_.data(), Side::count}}, Vec3(0), normal, BsdfClass::matte};
  }

 private:
  std::array<GuideNode, Side::count> nodes_{};
  std::array<GuideCell, Side::count> cells_{};
};

Vec3 normal_of_side(uint32_t index) { return Side{index}.to_world(normalize({0.3f, -0.4f, 1})); }

TEST(Guide, SidesTurnVectorsThereAndBack) {
  for (uint32_t index = 0; index < Side::count; ++index) {
    EXPECT_EQ(Side::of(normal_of_side(index)).index, index);
    EXPECT_EQ(Side{index}.to_local(Side{index}.to_world({1, 2, 3})), Vec3(1, 2, 3));
  }
}

TEST(Guide, HistogramsAreSampledAsTheirPdfsSay) {
  const TrainedGuide trained;
  for (uint32_t index = 0; index < Side::count; ++index) {
    SCOPED_TRACE(index);
    const VertexGuide guide = trained.at(normal_of_side(index));
    const test::SamplingCheck check(
        {[&](Vec3 direction) { return BsdfEval{Rgb(guide.pdf(direction)), guide.pdf(direction)}; },
         [&](Draw draw) {
           const Vec3 direction = guide.sample(draw.point);
           return BsdfSample{direction, Rgb(1), guide.pdf(direction)};
         }});
    check.expect_consistency();
    EXPECT_NEAR(check.albedo().x, 1, 1e-6) << "every sample has a pdf";
  }
}

TEST(Guide, MixedWithAMatteSurfaceItKeepsTheAlbedo) {
  const TrainedGuide trained;
  for (uint32_t index = 0; index < Side::count; ++index) {
    SCOPED_TRACE(index);
    const Vec3 normal = normal_of_side(index);
    const VertexGuide guide = trained.at(normal);
    const auto evaluate = [&](Vec3 direction) {
      const float cosine_pdf = max(dot(direction, normal), 0.0f) * inv_pi;
      return BsdfEval{Rgb(cosine_pdf), guide.mixed_pdf(cosine_pdf, direction)};
    };
    const auto sample = [&](Draw draw) {
      const Vec3 direction = draw.unit_choice() < guide.guided_fraction()
                                 ? guide.sample(draw.point)
                                 : Frame(normal).to_world(sample_cosine_hemisphere(draw.point));
      const auto [value, pdf] = evaluate(direction);
      return BsdfSample{direction, value / pdf, pdf};
    };
    const test::SamplingCheck check({evaluate, sample});
    check.expect_consistency();
    EXPECT_NEAR(check.albedo().x, 1, 0.01);
  }
}

}  // namespace
}  // namespace twinray::kernel
