find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(pugixml REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

twinray_sources(sources .)
add_library(twinray_scene STATIC ${sources})
target_include_directories(twinray_scene SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(twinray_scene PUBLIC twinray_base
  PRIVATE draco::draco meshoptimizer::meshoptimizer PkgConfig::utf8proc pugixml::pugixml)
twinray_optimise(2 twinray_scene)
