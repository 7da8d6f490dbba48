#pragma once

#include "render/kernel/shapes/analytic_shapes.h"
#include "scene/query/placement.h"

// The scene's analytic shapes and the kernel's are matched by name.

namespace twinray {

template <typename... Kinds>
constexpr bool all_have_kernels(const std::variant<Kinds...>* /*shape*/) {
  const auto has_kernel = []<typename Kind>(const Kind* /*tag*/) {
    if constexpr (IsAnalytic<Kind>)
      return kernel::AnalyticShapes::index_named(Kind::type) < kernel::AnalyticShapes::size;
    return true;
  };
  return (has_kernel(static_cast<const Kinds*>(nullptr)) && ...);
}
static_assert(all_have_kernels(static_cast<const Shape*>(nullptr)), "add the shape to kernel::AnalyticShapes");

/// Its index into kernel::AnalyticShapes.
inline uint32_t kernel_index_of(const AnalyticShape& shape) { return kernel::AnalyticShapes::index_named(shape.type); }

inline kernel::KernelFeatures features_of_shapes(std::span<const PlacedShape> shapes) {
  kernel::KernelFeatures features = kernel::KernelFeatures::basic;
  for (const PlacedShape& shape : shapes) {
    if (shape.mesh != nullptr && (*shape.mesh)->has_curves()) features |= kernel::KernelFeatures::curves;
    if (shape.analytic != nullptr)
      features |=
          kernel::AnalyticShapes::dispatch(kernel_index_of(*shape.analytic), [](auto kind) { return kind.features; });
  }
  return features;
}

}  // namespace twinray
