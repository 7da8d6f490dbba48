#include "scene/io/formats/gltf/compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

namespace twinray::io::gltf {
namespace {

/// This limit is well above what meshopt's formats can reach, which is 64.
constexpr uint64_t max_compression_ratio = 256;

void unfilter(const Item& extension, std::string& bytes, size_t count, size_t stride) {
  const std::string filter = extension.text("filter", "NONE");
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (filter != "NONE") {
    extension.require("filter").fail("is unknown, or does not suit the stride");
  }
}

AccessorData values_of(const draco::PointAttribute& attribute, uint32_t points, const Item& accessor) {
  AccessorData numbers{.width = attribute.num_components()};
  numbers.values.resize(size_t{points} * numbers.width);
  for (uint32_t point = 0; point < points; ++point) {
    const draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex(point));
    if (index.value() >= attribute.size() ||
        !attribute.ConvertValue(index, static_cast<int8_t>(numbers.width), &numbers.values[point * numbers.width])) {
      accessor.location().fail("the accessor's Draco data are damaged");
    }
  }
  if (!attribute.normalized()) apply_normalization(accessor, numbers.values);
  return numbers;
}

}  // namespace

std::string decode_meshopt(const Item& extension, std::string_view compressed) {
  const size_t count = extension.require("count").as_whole_number({});
  const size_t stride = extension.require("byteStride").as_whole_number({1, 256});
  if (count * stride > max_compression_ratio * compressed.size())
    extension.require("count").fail("is more than the data can hold");

  const std::string mode = extension.require("mode").as_string();
  const bool suits_indices = stride == 2 || stride == 4;
  auto decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && suits_indices && count % 3 == 0) {
    decode = meshopt_decodeIndexBuffer;
  } else if (mode == "INDICES" && suits_indices) {
    decode = meshopt_decodeIndexSequence;
  } else if (mode != "ATTRIBUTES" || stride % 4 != 0) {
    extension.require("mode").fail("is unknown, or does not suit the count and the stride");
  }

  std::string bytes(count * stride, '\0');
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
             compressed.size()) != 0) {
    extension.location().fail("the meshopt data are damaged");
  }
  unfilter(extension, bytes, count, stride);
  return bytes;
}

DracoMesh decode_draco(const Item& primitive, const Document& document) {
  const Item extension = primitive.extension("KHR_draco_mesh_compression");
  const std::string_view compressed = document.bytes_of_view(extension.require("bufferView"));
  draco::DecoderBuffer buffer;
  buffer.Init(compressed.data(), compressed.size());
  draco::Mesh mesh;
  if (const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh); !status.ok()) {
    extension.location().fail("the Draco data are damaged: " + status.error_msg_string());
  }

  DracoMesh result;
  result.indices.reserve(size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) result.indices.push_back(corner.value());
  }
  for (const json::Member& member : extension.require("attributes").members()) {
    const json::Entry id(member);
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.as_whole_number({}));
    if (attribute == nullptr || attribute->num_components() == 0) id.fail("is not in the Draco data");
    if (const auto accessor = primitive["attributes"].find(member.key); accessor && attribute->num_components() <= 4) {
      result.attributes[member.key] = values_of(*attribute, mesh.num_points(), document.accessors[*accessor]);
    }
  }
  return result;
}

}  // namespace twinray::io::gltf
