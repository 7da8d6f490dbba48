#include "scene/io/formats/voxels/voxel_file.h"

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

#include <map>
#include <set>

#include "base/helper_program.h"
#include "base/lowercase.h"
#include "base/printable.h"
#include "scene/common/limits.h"
#include "scene/io/common/bytes.h"
#include "scene/io/formats/voxels/block_stream.h"

namespace twinray::io {
namespace {

constexpr std::string_view vol_magic("VOL\3", 4);
constexpr int32_t vol_float32 = 1;

/// Returns what twinray-vdb makes of a file. OpenVDB trusts its input, so it runs in a process of its own.
std::string blocks_of(const VoxelGrid::Source& source) {
  const std::filesystem::path helper = find_own_program("twinray-vdb");
  if (helper.empty())
    throw InputError(
        "reading it needs twinray-vdb, which is built where libopenvdb-dev and libnanovdb-dev are installed");
  ProgramOutcome outcome{};
  try {
    outcome = run_with_input({helper, source.extension, source.name}, source.file_bytes);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{} cannot be run: {}", helper.string(), error.code().message()));
  }
  if (outcome.status == 0) return std::move(outcome.output);
  throw InputError(outcome.status == 2 ? printable(outcome.errors.substr(0, 400))
                                       : "the file is damaged, or its grid is over the limits");
}

VoxelGrid decode_blocks(std::string_view bytes, VoxelGrid::Source source) {
  ByteReader reader(bytes);
  const auto header = reader.take<BlockStreamHeader>();
  const auto channels = static_cast<uint32_t>(header.channels);
  using Place = std::array<int32_t, 3>;
  std::map<Place, std::string_view> blocks;
  glm::ivec3 lower(INT32_MAX);
  glm::ivec3 upper(INT32_MIN);
  while (!reader.rest().empty()) {
    const auto block = reader.take<VoxelBlock>();
    const glm::ivec3 place = glm::make_vec3(block.origin.data()) / VoxelBlock::side;
    blocks[{place.x, place.y, place.z}] = reader.take_bytes(block.voxels, channels * sizeof(float));
    lower = glm::min(lower, place);
    upper = glm::max(upper, place);
  }
  if (blocks.empty()) lower = upper = glm::ivec3(0);

  // An empty block on each side lets the values fall to 0, as they do in OpenVDB. A cell reads its own block and the
  // last voxels of those below it.
  lower -= 1;
  const UVec3 voxels = UVec3(glm::min(upper - lower + 2, glm::ivec3(1 << 28))) * uint32_t{VoxelBlock::side};
  VoxelGrid::check_shape(voxels, channels);
  const auto corner_of = [](int corner) { return glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2); };
  std::set<Place> touched;
  for (const auto& [place, values] : blocks) {
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 cell = glm::make_vec3(place.data()) - lower + corner_of(corner);
      touched.insert({cell.z, cell.y, cell.x});
    }
  }
  std::vector<UVec3> cells;
  cells.reserve(touched.size());
  for (const auto& [z, y, x] : touched) cells.emplace_back(x, y, z);

  const auto read = [&](UVec3 cell, std::span<float> brick) {
    std::array<std::string_view, 8> around;
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 place = glm::ivec3(cell) + lower - 1 + corner_of(corner);
      if (const auto found = blocks.find({place.x, place.y, place.z}); found != blocks.end())
        around[corner] = found->second;
    }
    for (uint32_t sample = 0; sample < brick.size(); ++sample) {
      const UVec3 place = UVec3(sample, sample / brick_side, sample / square(brick_side)) % brick_side + 7U;
      const std::string_view values = around[place.x / 8 + place.y / 8 * 2 + place.z / 8 * 4];
      const uint32_t voxel =
          values.size() > channels * sizeof(float) ? (place.x % 8 * 8 + place.y % 8) * 8 + place.z % 8 : 0;
      brick[sample] =
          values.empty()
              ? 0
              : ByteReader(values.substr((voxel * channels + sample / brick_samples) * sizeof(float))).take<float>();
    }
  };
  const Affine transform = Affine::from_matrix(glm::make_mat4(header.world_from_index.data())) *
                           Affine{.translation = DVec3(lower) * double{VoxelBlock::side}};
  return {{voxels, channels, transform}, cells, read, std::move(source)};
}

}  // namespace

VoxelGrid decode_vol(std::string_view bytes, VoxelGrid::Source source) {
  ByteReader reader(bytes);
  if (!bytes.starts_with(vol_magic)) throw InputError("this is not a .vol file of version 3");
  reader.take_bytes(vol_magic.size());
  if (reader.take<int32_t>() != vol_float32) throw InputError("only a .vol file of 32-bit floats can be read");
  const auto sides = reader.take<glm::ivec3>();
  if (std::min({sides.x, sides.y, sides.z}) < 0) throw InputError("the grid has a negative number of voxels");
  const UVec3 voxels(sides);
  const auto channels = reader.take<uint32_t>();
  VoxelGrid::check_shape(voxels, channels);
  Bounds box{reader.take<Vec3>(), reader.take<Vec3>()};
  if (!(min_component(box.size()) > 0)) box = {Vec3(0), Vec3(1)};
  const std::string_view values = reader.take_bytes(uint64_t{voxels.x} * voxels.y * voxels.z * channels, sizeof(float));
  return VoxelGrid::dense(voxels, channels, box, std::as_bytes(std::span(values)), std::move(source));
}

VoxelGrid decode_voxels(std::string bytes, VoxelGrid::Source source) {
  source.extension = lowercase_extension(source.path);
  if (source.extension == ".vol") {
    if (!source.name.empty()) throw InputError("a .vol file has one grid, which has no name");
    return decode_vol(bytes, std::move(source));
  }
  if (source.extension != ".vdb" && source.extension != ".nvdb")
    throw InputError("the name of a grid must end with .vdb, .nvdb or .vol");
  source.file_bytes = std::move(bytes);
  const std::string blocks = blocks_of(source);
  return decode_blocks(blocks, std::move(source));
}

std::string encode_voxels(const VoxelGrid& grid) {
  if (!grid.source().file_bytes.empty()) return grid.source().file_bytes;
  std::string bytes(vol_magic);
  const auto append = [&](const auto&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  };
  const auto& [voxels, channels, transform] = grid.shape();
  append(vol_float32, voxels, channels, grid.bounds().lower, grid.bounds().upper);
  for (UVec3 voxel(0); voxel.z < voxels.z; ++voxel.z) {
    for (voxel.y = 0; voxel.y < voxels.y; ++voxel.y) {
      for (uint32_t item = 0; item < voxels.x * channels; ++item)
        append(grid.value_at({item / channels, voxel.y, voxel.z}, item % channels));
    }
  }
  return bytes;
}

}  // namespace twinray::io
