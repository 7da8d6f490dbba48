#include "render/flatten/storage/validate.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "render/tampering.h"

namespace twinray::test {
namespace {

using testing::ContainsRegex;

TEST(Records, WithAPointerAtAnyDepthAreRefused) {
  struct Numbers {
    Vec3 vector;
    Matrix3 matrices[2];
    kernel::KernelFeatures choice;
    bool flag;
  };
  struct Pointer {
    float number;
    const float* pointer;
  };
  struct Deep {
    Numbers numbers;
    Pointer pointers[2];
  };
  struct Derived : Pointer {};
  struct Hidden {
    Numbers numbers;
    Span<float> span;
  };
  struct Reference {
    const float& number;
  };
  EXPECT_TRUE(holds_only_numbers<Numbers>());
  EXPECT_FALSE(holds_only_numbers<float*>());
  EXPECT_FALSE(holds_only_numbers<Pointer>());
  EXPECT_FALSE(holds_only_numbers<Deep>());
  EXPECT_FALSE(holds_only_numbers<Derived>());
  EXPECT_FALSE(holds_only_numbers<Hidden>());
  EXPECT_FALSE(holds_only_numbers<Reference>());
}

TEST(Validation, NamesTheRecordWithABadIndex) {
  const FlatScene sound = flattened(scene_at("tests/scenes/import/cards.json"));
  const auto error_after = [&](auto array, auto change) {
    FlatScene flat = sound;
    tamper(flat.arrays.*array, 0, change);
    try {
      validate(flat);
    } catch (const DeviceError& error) {
      return std::string(error.what());
    }
    return std::string("sound");
  };
  EXPECT_EQ(error_after(&FlatArrays::objects, [](auto& /*object*/) {}), "sound");
  EXPECT_THAT(error_after(&FlatArrays::objects, [](auto& object) { object.material = 99; }),
              ContainsRegex(R"(objects\[0\] refers to materials\[99\])"));
  EXPECT_THAT(error_after(&FlatArrays::materials, [](auto& material) { material.bump.texture = 99; }),
              ContainsRegex(R"(materials\[0\] refers to textures\[99\])"));
  EXPECT_THAT(error_after(&FlatArrays::textures, [](auto& texture) { texture.image.height = 1 << 20; }),
              ContainsRegex("refers to texels"));
  EXPECT_THAT(error_after(&FlatArrays::faces, [](auto& face) { face.y = 1 << 20; }),
              ContainsRegex(R"(faces\[0\] refers to vertices)"));
  EXPECT_THAT(error_after(&FlatArrays::nodes, [](auto& node) { node.contents = 2, node.first_primitive = 999; }),
              ContainsRegex(R"(nodes\[0\] refers to triangles\[999\])"));
  EXPECT_THAT(error_after(&FlatArrays::nodes, [](auto& node) { node.contents = 1, node.first_child = 0; }),
              ContainsRegex("cycle"));
}

}  // namespace
}  // namespace twinray::test
