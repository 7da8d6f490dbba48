#include "scene/io/formats/mitsuba/curves.h"

#include <fmt/format.h>

#include <utility>

#include "scene/common/limits.h"
#include "scene/io/common/scanner.h"

namespace twinray::io::mitsuba {

SharedMesh read_curves(const SourceFile& file, CurveBasis basis, const Affine& transform) {
  MeshData curves{.strands = {.basis = basis}};
  bool is_in_strand = false;
  for (Scanner scanner(file); !scanner.at_end(); scanner.next_line()) {
    if (!scanner.has_word()) {
      is_in_strand = is_in_strand && scanner.rest_of_line().starts_with('#');
      continue;
    }
    if (curves.positions.size() == limits::curve_points)
      file.fail(fmt::format("the curves are over the limit of {} points", limits::curve_points));
    if (!std::exchange(is_in_strand, true)) curves.strands.counts.push_back(0);
    ++curves.strands.counts.back();
    const DVec3 point{scanner.number<double>(), scanner.number<double>(), scanner.number<double>()};
    curves.positions.emplace_back(transform.point(point));
    curves.strands.radii.push_back(scanner.number<float>());
  }
  if (curves.positions.empty()) file.fail("the file has no curves");
  return with_error_context(file.path().string(), [&] { return std::make_shared<const Mesh>(std::move(curves)); });
}

}  // namespace twinray::io::mitsuba
