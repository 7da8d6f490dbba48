// twinray-vdb .vdb|.nvdb NAME: turns one grid of the file on its standard input into the stream of block_stream.h. With
// an empty name it takes "density", or else the first grid. It ends with status 2 and a message if it cannot.

#ifdef __clang__  // OpenVDB includes templates of Boost that before 1.81 cast -1 to enumerations, which Clang 20
                  // refuses.
#include <boost/mpl/aux_/static_cast.hpp>
#undef BOOST_MPL_AUX_STATIC_CAST
#define BOOST_MPL_AUX_STATIC_CAST(T, value) static_cast<T>(__is_enum(T) ? 0 : (value))
#endif

#include <nanovdb/util/IO.h>
#include <openvdb/io/File.h>
#include <openvdb/openvdb.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "base/resource_limits.h"
#include "scene/io/formats/voxels/block_stream.h"

namespace {

using twinray::io::BlockStreamHeader;
using twinray::io::VoxelBlock;

constexpr const char* input = "/proc/self/fd/0";
constexpr uint64_t max_blocks = 1 << 24;
constexpr int32_t block_voxels = VoxelBlock::side * VoxelBlock::side * VoxelBlock::side;

/// A reason that is ours, and not a library's.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

size_t choose(const std::vector<std::string>& names, const std::string& wanted) {
  const auto found = std::ranges::find(names, wanted.empty() ? "density" : wanted);
  if (found != names.end()) return found - names.begin();
  if (wanted.empty() && !names.empty()) return 0;
  std::string message = "there is no grid \"" + wanted + "\"; the file has";
  for (const std::string& name : names) message += " \"" + name + "\"";
  throw Refusal(names.empty() ? "the file has no grids" : message);
}

template <typename Value>
void write(const Value& value) {
  std::cout.write(reinterpret_cast<const char*>(&value), sizeof value);
}

/// to_world(x, y, z) must be affine.
void write_header(uint64_t channels, bool is_level_set, const auto& to_world) {
  if (is_level_set) throw Refusal("the grid is a level set; convert it to a fog volume");
  BlockStreamHeader header{.channels = channels};
  for (int row = 0; row < 3; ++row) {
    header.world_from_index[12 + row] = to_world(0, 0, 0)[row];
    for (int axis = 0; axis < 3; ++axis)
      header.world_from_index[4 * axis + row] = to_world(axis == 0, axis == 1, axis == 2)[row] - to_world(0, 0, 0)[row];
  }
  write(header);
}

/// Inactive voxels are empty.
void write_leaf(const auto& leaf) {
  using Value = std::decay_t<decltype(leaf.getValue(0))>;
  write(VoxelBlock{{leaf.origin()[0], leaf.origin()[1], leaf.origin()[2]}, block_voxels});
  for (uint32_t voxel = 0; voxel < block_voxels; ++voxel)
    write(leaf.valueMask().isOn(voxel) ? leaf.getValue(voxel) : Value(0));
}

/// Writes a cube of one value, as blocks.
template <typename Value>
void write_tile(const auto& origin, int32_t side, const Value& value) {
  static uint64_t blocks = 0;
  if (value == Value(0)) return;
  const int32_t count = side / VoxelBlock::side;
  blocks += uint64_t{1} * count * count * count;
  if (blocks > max_blocks) throw Refusal("the grid's tiles are over the limit of 2^33 voxels");
  for (int32_t block = 0; block < count * count * count; ++block) {
    write(
        VoxelBlock{{origin[0] + block % count * VoxelBlock::side, origin[1] + block / count % count * VoxelBlock::side,
                    origin[2] + block / count / count * VoxelBlock::side},
                   1});
    write(value);
  }
}

template <typename Grid>
bool write_if(const openvdb::GridBase::Ptr& any) {
  using Value = Grid::ValueType;
  const auto grid = openvdb::gridPtrCast<Grid>(any);
  if (!grid) return false;
  if (!grid->transform().isLinear()) throw Refusal("the grid is a frustum; resample it to a box");
  write_header(std::is_scalar_v<Value> ? 1 : 3, grid->getGridClass() == openvdb::GRID_LEVEL_SET,
               [&](double x, double y, double z) { return grid->indexToWorld(openvdb::Vec3d(x, y, z)); });
  for (auto leaf = grid->tree().cbeginLeaf(); leaf; ++leaf) write_leaf(*leaf);
  auto tile = grid->cbeginValueOn();
  for (tile.setMaxDepth(Grid::ValueOnCIter::LEAF_DEPTH - 1); tile; ++tile)
    write_tile(tile.getCoord(), tile.getBoundingBox().dim().x(), *tile);
  return true;
}

bool convert_openvdb(const std::string& wanted) {
  openvdb::initialize();
  openvdb::io::File file(input);
  file.open(false);
  std::vector<std::string> names;
  for (auto name = file.beginName(); name != file.endName(); ++name) names.push_back(*name);
  const openvdb::GridBase::Ptr grid = file.readGrid(names[choose(names, wanted)]);
  return write_if<openvdb::FloatGrid>(grid) || write_if<openvdb::Vec3SGrid>(grid);
}

template <typename Stored>
bool write_if(const nanovdb::GridHandle<>& handle) {
  const nanovdb::NanoGrid<Stored>* grid = handle.grid<Stored>();
  if (grid == nullptr) return false;
  const auto& tree = grid->tree();
  write_header(std::is_scalar_v<std::decay_t<decltype(tree.background())>> ? 1 : 3, grid->isLevelSet(),
               [&](double x, double y, double z) { return grid->indexToWorld(nanovdb::Vec3d(x, y, z)); });
  for (uint32_t leaf = 0; leaf < tree.nodeCount(0); ++leaf) write_leaf(tree.getFirstLeaf()[leaf]);
  const auto write_tiles = [&]<typename Node>(const Node* nodes, uint32_t count) {
    for (uint32_t node = 0; node < count; ++node) {
      for (uint32_t slot = 0; slot < Node::SIZE; ++slot) {
        if (!nodes[node].valueMask().isOn(slot) || nodes[node].childMask().isOn(slot)) continue;
        const nanovdb::Coord origin = nodes[node].offsetToGlobalCoord(slot);
        write_tile(origin, Node::ChildNodeType::DIM, nodes[node].getValue(origin));
      }
    }
  };
  write_tiles(tree.getFirstLower(), tree.nodeCount(1));
  write_tiles(tree.getFirstUpper(), tree.nodeCount(2));
  return true;
}

bool convert_nanovdb(const std::string& wanted) {
  std::vector<std::string> names;
  for (const auto& grid : nanovdb::io::readGridMetaData(input)) names.push_back(grid.gridName);
  const nanovdb::GridHandle<> handle = nanovdb::io::readGrid(input, choose(names, wanted));
  return write_if<float>(handle) || write_if<nanovdb::Vec3f>(handle) || write_if<nanovdb::Fp16>(handle) ||
         write_if<nanovdb::Fp8>(handle) || write_if<nanovdb::Fp4>(handle);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw Refusal("twinray-vdb is run by Twinray, to read a .vdb or .nvdb file");
  twinray::limit_resources_by_input();
  std::ios::sync_with_stdio(false);
  if (!(std::string_view(argv[1]) == ".nvdb" ? convert_nanovdb(argv[2]) : convert_openvdb(argv[2])))
    throw Refusal("the grid holds neither floats nor vectors of three floats");
  return std::cout.flush() ? 0 : 1;
} catch (const Refusal& refusal) {
  std::cerr << refusal.what();
  return 2;
} catch (const std::exception& error) {
  std::cerr << "the file is damaged, or is no grid (" << error.what() << ")";
  return 2;
}
