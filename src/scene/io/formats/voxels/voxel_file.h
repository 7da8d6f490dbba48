#pragma once

#include <string>

#include "scene/elements/voxel_grid.h"

namespace twinray::io {

/// Decodes a .vol, .vdb or .nvdb file, by the extension of the source's path. Throws InputError, without that path.
VoxelGrid decode_voxels(std::string bytes, VoxelGrid::Source source);

/// Decodes Mitsuba's format for dense grids. One whose bounds are empty fills the cube from 0 to 1.
VoxelGrid decode_vol(std::string_view bytes, VoxelGrid::Source source = {});

/// Returns a file that gives the same grid, in the format of its source's extension.
std::string encode_voxels(const VoxelGrid& grid);

}  // namespace twinray::io
