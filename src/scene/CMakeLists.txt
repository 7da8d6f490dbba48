find_package(pugixml REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(twinray_scene STATIC
  camera.cpp
  io/formats.cpp
  io/importer.cpp
  io/json/definitions.cpp
  io/json/entry.cpp
  io/json/mesh_text.cpp
  io/json/meshes.cpp
  io/json/reader.cpp
  io/json/stand_ins.cpp
  io/json/text.cpp
  io/json/value.cpp
  io/json/writer.cpp
  io/load.cpp
  io/mesh_file.cpp
  io/mitsuba/color.cpp
  io/mitsuba/document.cpp
  io/mitsuba/element.cpp
  io/mitsuba/materials.cpp
  io/mitsuba/reader.cpp
  io/mitsuba/sensor.cpp
  io/mitsuba/shapes.cpp
  io/mitsuba/transform.cpp
  io/obj.cpp
  io/ply/header.cpp
  io/ply/reader.cpp
  io/ply/writer.cpp
  io/polygon_mesh.cpp
  io/save.cpp
  io/side_files.cpp
  io/source_file.cpp
  io/triangulate.cpp
  io/utf8.cpp
  io/wording.cpp
  mesh.cpp
  metals.cpp
  node.cpp
  placement.cpp
  scene.cpp
  settings.cpp
  summary.cpp)
target_include_directories(twinray_scene SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(twinray_scene PUBLIC twinray_base PRIVATE PkgConfig::xxhash pugixml::pugixml)
