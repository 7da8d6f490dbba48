#include "render/flatten/refine/joined_meshes.h"

#include <algorithm>
#include <unordered_map>

namespace twinray {
namespace {

template <typename Attributes>
auto find_like(Attributes& attributes, const NamedAttribute& wanted) {
  return std::ranges::find_if(attributes, [&](const NamedAttribute& each) {
    return each.name == wanted.name && each.is_per_face == wanted.is_per_face && each.channels == wanted.channels;
  });
}

/// Calls visit(member, value), with the value that stands for an absent array.
void for_each_array(auto visit) {
  visit(&MeshData::uvs, Vec2(0));
  visit(&MeshData::second_uvs, Vec2(0));
  visit(&MeshData::colors, Vec4(1));
}

void append(MeshData& whole, const MeshData& part) {
  const auto first = static_cast<uint32_t>(whole.positions.size());
  for_each_array([&](auto member, auto absent) {
    if ((part.*member).empty()) return;
    (whole.*member).resize(first, absent);
    std::ranges::copy(part.*member, std::back_inserter(whole.*member));
  });
  for (const NamedAttribute& attribute : part.attributes) {
    if (find_like(whole.attributes, attribute) == whole.attributes.end())
      whole.attributes.push_back({attribute.name, attribute.is_per_face, attribute.channels});
    std::vector<float>& values = find_like(whole.attributes, attribute)->values;
    values.resize((attribute.is_per_face ? whole.indices.size() : first) * attribute.channels);
    std::ranges::copy(attribute.values, std::back_inserter(values));
  }
  std::ranges::copy(part.positions, std::back_inserter(whole.positions));
  for (const UVec3 corners : part.indices) whole.indices.push_back(corners + first);
  for (const auto [from, to, sharpness] : part.creases) whole.creases.push_back({from + first, to + first, sharpness});
  std::ranges::copy(part.polygon_sizes, std::back_inserter(whole.polygon_sizes));
  if (part.polygon_sizes.empty()) whole.polygon_sizes.insert(whole.polygon_sizes.end(), part.indices.size(), 3);
}

MeshPart part_of(const MeshData& whole, const std::vector<uint32_t>& faces, const MeshData& original) {
  MeshPart part;
  std::unordered_map<uint32_t, uint32_t> numbers;
  for (const uint32_t face : faces) {
    UVec3& corners = part.data.indices.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      const auto [entry, is_new] = numbers.try_emplace(whole.indices[face][corner], part.vertices.size());
      if (is_new) part.vertices.push_back(entry->first);
      corners[corner] = entry->second;
    }
  }
  const auto gather = [&](auto member) {
    for (size_t index = 0; index < part.vertices.size() && !(whole.*member).empty(); ++index)
      (part.data.*member).push_back((whole.*member)[part.vertices[index]]);
  };
  gather(&MeshData::positions);
  gather(&MeshData::normals);
  for_each_array([&](auto member, auto /*absent*/) {
    if (!(original.*member).empty()) gather(member);
  });
  for (size_t index = 0; index < original.attributes.size() && !faces.empty(); ++index) {
    const auto& [name, is_per_face, channels, values] = *find_like(whole.attributes, original.attributes[index]);
    std::vector<float>& own = part.data.attributes.emplace_back(NamedAttribute{name, is_per_face, channels}).values;
    for (const size_t item : is_per_face ? faces : part.vertices)
      std::copy_n(&values[item * channels], channels, std::back_inserter(own));
  }
  return part;
}

}  // namespace

MeshData join_meshes(std::span<const SharedMesh> parts) {
  MeshData whole;
  NamedAttribute origins{"part", true};
  for (size_t index = 0; index < parts.size(); ++index) {
    append(whole, parts[index]->data());
    origins.values.resize(whole.indices.size(), static_cast<float>(index));
  }
  for_each_array([&](auto member, auto absent) {
    if (!(whole.*member).empty()) (whole.*member).resize(whole.positions.size(), absent);
  });
  for (NamedAttribute& attribute : whole.attributes)
    attribute.values.resize((attribute.is_per_face ? whole.indices.size() : whole.positions.size()) *
                            attribute.channels);
  whole.attributes.push_back(std::move(origins));
  return whole;
}

std::vector<MeshPart> split_meshes(const MeshData& whole, std::span<const SharedMesh> originals) {
  std::vector<std::vector<uint32_t>> faces(originals.size());
  for (uint32_t face = 0; face < whole.indices.size(); ++face)
    faces[static_cast<size_t>(whole.attributes.back().values[face])].push_back(face);
  std::vector<MeshPart> parts(originals.size());
  for (size_t index = 0; index < originals.size(); ++index)
    parts[index] = part_of(whole, faces[index], originals[index]->data());
  return parts;
}

}  // namespace twinray
