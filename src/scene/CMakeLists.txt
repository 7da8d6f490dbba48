find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(pugixml REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

add_library(twinray_scene STATIC
  calibration.cpp
  camera.cpp
  census.cpp
  corrections.cpp
  io/backdrop.cpp
  io/doubled_faces.cpp
  io/edit.cpp
  io/file_access.cpp
  io/formats.cpp
  io/gltf/accessor.cpp
  io/gltf/bundle.cpp
  io/gltf/compression.cpp
  io/gltf/curve.cpp
  io/gltf/document.cpp
  io/gltf/figure.cpp
  io/gltf/item.cpp
  io/gltf/materials.cpp
  io/gltf/motions.cpp
  io/gltf/optics.cpp
  io/gltf/primitive.cpp
  io/gltf/reader.cpp
  io/gltf/rig.cpp
  io/gltf/textures.cpp
  io/gltf/uri.cpp
  io/image_library.cpp
  io/importer.cpp
  io/includes.cpp
  io/json/definitions.cpp
  io/json/entry.cpp
  io/json/mesh_text.cpp
  io/json/meshes.cpp
  io/json/override_reader.cpp
  io/json/override_writer.cpp
  io/json/reader.cpp
  io/json/schema.cpp
  io/json/text.cpp
  io/json/transforms.cpp
  io/json/unused_text.cpp
  io/json/value.cpp
  io/json/writer.cpp
  io/load.cpp
  io/mesh_file.cpp
  io/mitsuba/document.cpp
  io/mitsuba/element.cpp
  io/mitsuba/emitters.cpp
  io/mitsuba/materials.cpp
  io/mitsuba/media.cpp
  io/mitsuba/reader.cpp
  io/mitsuba/scatterers.cpp
  io/mitsuba/sensor.cpp
  io/mitsuba/serialized.cpp
  io/mitsuba/shapes.cpp
  io/mitsuba/sky.cpp
  io/mitsuba/textures.cpp
  io/mitsuba/transform.cpp
  io/model.cpp
  io/normals.cpp
  io/obj/library.cpp
  io/obj/materials.cpp
  io/obj/reader.cpp
  io/origins.cpp
  io/own_light.cpp
  io/paths.cpp
  io/pbrt/colors.cpp
  io/pbrt/document.cpp
  io/pbrt/equal_area.cpp
  io/pbrt/lights.cpp
  io/pbrt/materials.cpp
  io/pbrt/options.cpp
  io/pbrt/reader.cpp
  io/pbrt/shapes.cpp
  io/pbrt/statement.cpp
  io/pbrt/subdivision.cpp
  io/pbrt/textures.cpp
  io/ply/header.cpp
  io/ply/reader.cpp
  io/ply/writer.cpp
  io/polygon_mesh.cpp
  io/revolution.cpp
  io/save.cpp
  io/side_files.cpp
  io/source_file.cpp
  io/staging.cpp
  io/spectra.cpp
  io/studio.cpp
  io/sweep_triangulation.cpp
  io/triangulate.cpp
  io/udim.cpp
  io/utf8.cpp
  io/variation.cpp
  io/wording.cpp
  keyframes.cpp
  limit_checks.cpp
  mesh.cpp
  metals.cpp
  motion_keys.cpp
  node.cpp
  node_path.cpp
  placement.cpp
  pruning.cpp
  scene.cpp
  settings.cpp
  subject.cpp
  summary.cpp
  texture.cpp
  turntable.cpp)
target_include_directories(twinray_scene SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(twinray_scene PUBLIC twinray_base
  PRIVATE draco::draco meshoptimizer::meshoptimizer PkgConfig::utf8proc pugixml::pugixml)
