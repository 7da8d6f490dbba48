#include "scene/io/formats/volume/reader.h"

namespace twinray::io {

FileContents read_volume(const SourceFile& file, const Selection& /*selection*/, Importer& importer) {
  const SharedVoxels voxels = importer.voxels(file.path());
  const Bounds& box = voxels->bounds();
  if (!(voxels->most() > 0)) file.fail("the grid is empty");
  const float scale = min(20 / (voxels->most() * length(box.size())), 1e9f);
  Medium medium{.scattering = Rgb(scale), .grid = {voxels}};
  medium.move_grids({.translation = -box.center()});

  const SourceLocation location{&file};
  const std::string name = file.path().stem();
  const MaterialId material =
      importer.add_material({.name = name, .bsdf_params = Dielectric{.ior = 1}, .medium = medium}, location);
  const Node node{
      .name = name, .transform = Pose{.translate = box.center()}, .shape = Box{box.size()}, .material = material};
  FileContents contents{.root = {.children = {importer.add_node(node, location)}}};
  contents.settings.max_bounces = 128;
  return contents;
}

}  // namespace twinray::io
