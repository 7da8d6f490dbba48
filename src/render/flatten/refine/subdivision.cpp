#include "render/flatten/refine/subdivision.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/error.h"
#include "render/flatten/refine/cage.h"

#ifdef TWINRAY_HAS_OPENSUBDIV
#include <opensubdiv/far/error.h>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>
#endif

namespace twinray {
namespace {

/// Makes triangles of a cage whose faces are convex. `original` has the attributes that its rows are made of.
WeldedMesh triangles_of(const Cage& cage, const MeshData& original) {
  WeldedMesh mesh{.points = std::vector<uint32_t>(cage.attribute_count)};
  MeshData& data = mesh.data;
  for (size_t corner = 0; corner < cage.corner_positions.size(); ++corner)
    mesh.points[cage.corner_attributes[corner]] = cage.corner_positions[corner];
  for (const uint32_t point : mesh.points)
    data.positions.emplace_back(cage.positions[point][0], cage.positions[point][1], cage.positions[point][2]);

  data.uvs = original.uvs;
  data.second_uvs = original.second_uvs;
  data.colors = original.colors;
  data.attributes = original.attributes;
  size_t column = 0;
  for_each_varying(data, [&]<typename Item>(std::vector<Item>& array, uint32_t channels) {
    if (array.empty()) return;
    array.resize(mesh.points.size() * channels * sizeof(float) / sizeof(Item));
    for (size_t row = 0; row < mesh.points.size(); ++row)
      std::copy_n(&cage.attributes[row][column], channels, reinterpret_cast<float*>(array.data()) + row * channels);
    column += channels;
  });

  std::vector<size_t> sources;
  const int* corners = cage.corner_attributes.data();
  for (size_t face = 0; face < cage.face_sizes.size(); corners += cage.face_sizes[face++]) {
    for (int corner = 2; corner < cage.face_sizes[face]; ++corner) {
      data.indices.emplace_back(corners[0], corners[corner - 1], corners[corner]);
      sources.push_back(cage.first_triangles[face]);
    }
  }
  for (NamedAttribute& attribute : data.attributes) {
    if (!attribute.is_per_face) continue;
    const std::vector<float> values = std::exchange(attribute.values, {});
    for (const size_t source : sources)
      std::copy_n(&values[source * attribute.channels], attribute.channels, std::back_inserter(attribute.values));
  }
  return mesh;
}

#ifdef TWINRAY_HAS_OPENSUBDIV

namespace far = OpenSubdiv::Far;
namespace sdc = OpenSubdiv::Sdc;

/// Rows, with the interface through which OpenSubdiv interpolates.
struct Primvars {
  struct Row {
    std::span<float> values;

    // NOLINTBEGIN(readability-identifier-naming)
    void Clear() const { std::ranges::fill(values, 0.0f); }
    void AddWithWeight(const Row& other, float weight) const {
      for (size_t index = 0; index < values.size(); ++index) values[index] += other.values[index] * weight;
    }
    // NOLINTEND(readability-identifier-naming)
  };

  Rows& rows;
  Row operator[](int index) const { return {std::span(rows.values).subspan(index * rows.width, rows.width)}; }
};

/// Replaces some rows by `count` new ones, which interpolate(old, new) fills.
void replace(Rows& rows, int count, const auto& interpolate) {
  Rows finer{rows.width, std::vector<float>(count * rows.width)};
  Primvars target{finer};
  interpolate(Primvars{rows}, target);
  rows = std::move(finer);
}

/// Subdivides a cage in place, and returns whether each of its points is on a sharp edge.
std::vector<bool> refine(Cage& cage, int levels) {
  const far::TopologyDescriptor::FVarChannel channel = [&] {
    far::TopologyDescriptor::FVarChannel result;
    result.numValues = cage.attribute_count;
    result.valueIndices = cage.corner_attributes.data();
    return result;
  }();
  far::TopologyDescriptor topology;
  topology.numVertices = static_cast<int>(cage.positions.values.size() / 3);
  topology.numFaces = static_cast<int>(cage.face_sizes.size());
  topology.numVertsPerFace = cage.face_sizes.data();
  topology.vertIndicesPerFace = cage.corner_positions.data();
  topology.numCreases = static_cast<int>(cage.crease_sharpness.size());
  topology.creaseVertexIndexPairs = cage.crease_ends.data();
  topology.creaseWeights = cage.crease_sharpness.data();
  topology.numCorners = static_cast<int>(cage.sharp_points.size());
  topology.cornerVertexIndices = cage.sharp_points.data();
  topology.cornerWeights = cage.point_sharpness.data();
  topology.numFVarChannels = 1;
  topology.fvarChannels = &channel;

  sdc::Options rules;
  rules.SetVtxBoundaryInterpolation(sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
  rules.SetFVarLinearInterpolation(sdc::Options::FVAR_LINEAR_BOUNDARIES);
  far::SetWarningCallback([](const char* /*message*/) {});  // It warns of a crease that is no edge, and leaves it out.
  far::SetErrorCallback([](far::ErrorType /*type*/, const char* /*message*/) {});
  const std::unique_ptr<far::TopologyRefiner> refiner(
      far::TopologyRefinerFactory<far::TopologyDescriptor>::Create(topology, {sdc::SCHEME_CATMARK, rules}));
  if (!refiner) throw InputError("a mesh cannot be subdivided: a face or a vertex has more than 65,535 edges");
  far::TopologyRefiner::UniformOptions options(levels);
  options.fullTopologyInLastLevel = true;
  refiner->RefineUniform(options);

  const far::PrimvarRefiner primvars(*refiner);
  for (int level = 1; level <= levels; ++level) {
    const far::TopologyLevel& finer = refiner->GetLevel(level);
    replace(cage.positions, finer.GetNumVertices(),
            [&](auto from, auto& to) { primvars.Interpolate(level, from, to); });
    replace(cage.attributes, finer.GetNumFVarValues(),
            [&](auto from, auto& to) { primvars.InterpolateFaceVarying(level, from, to); });
    std::vector<int> first_triangles(finer.GetNumFaces());
    primvars.InterpolateFaceUniform(level, cage.first_triangles, first_triangles);
    cage.first_triangles = std::move(first_triangles);
  }
  const far::TopologyLevel& last = refiner->GetLevel(levels);
  replace(cage.positions, last.GetNumVertices(), [&](auto from, auto& to) { primvars.Limit(from, to); });
  replace(cage.attributes, last.GetNumFVarValues(), [&](auto from, auto& to) { primvars.LimitFaceVarying(from, to); });

  // OpenSubdiv joins attribute rows only where they have one position, so they still tell the vertices apart.
  cage.attribute_count = last.GetNumFVarValues();
  cage.face_sizes.assign(last.GetNumFaces(), 4);
  cage.corner_positions.clear();
  cage.corner_attributes.clear();
  for (int face = 0; face < last.GetNumFaces(); ++face) {
    std::ranges::copy(last.GetFaceVertices(face), std::back_inserter(cage.corner_positions));
    std::ranges::copy(last.GetFaceFVarValues(face), std::back_inserter(cage.corner_attributes));
  }
  std::vector<bool> is_sharp(last.GetNumVertices());
  for (int edge = 0; edge < last.GetNumEdges(); ++edge) {
    for (const int point : last.GetEdgeVertices(edge))
      is_sharp[point] = is_sharp[point] || last.GetEdgeSharpness(edge) > 0;
  }
  return is_sharp;
}

#else

std::vector<bool> refine(Cage& /*cage*/, int /*levels*/) {
  throw InputError("this build cannot subdivide, as OpenSubdiv was not found; install libosd-dev, and build again");
}

#endif

}  // namespace

WeldedMesh subdivide(const Mesh& cage, uint32_t levels, float crease_angle) {
  MeshData triangles;
  if (levels == 0) (triangles = cage.data()).polygon_sizes.clear();  // Their polygons may be concave.
  Cage polygons = levels == 0 ? Cage(Mesh(triangles)) : Cage(cage);
  if (polygons.face_sizes.empty()) return {};
  std::vector<bool> is_sharp(polygons.positions.values.size() / 3, true);
  if (levels > 0) {
    polygons.crease_by_angle(crease_angle);
    is_sharp = refine(polygons, static_cast<int>(levels));
  }
  WeldedMesh mesh = triangles_of(polygons, cage.data());
  mesh.is_sharp = std::move(is_sharp);
  return mesh;
}

}  // namespace twinray
