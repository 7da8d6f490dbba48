# A program of its own, so that a damaged file cannot crash the renderer, and no other program loads Assimp.
find_package(PkgConfig REQUIRED)
pkg_check_modules(assimp QUIET IMPORTED_TARGET assimp minizip)
if(NOT assimp_FOUND)
  return()
endif()

twinray_sources(sources .)
add_executable(twinray-assimp ${sources})
target_link_libraries(twinray-assimp PRIVATE twinray_scene PkgConfig::assimp pugixml::pugixml)
find_package(pugixml REQUIRED)
twinray_optimise(1 twinray-assimp)
install(TARGETS twinray-assimp RUNTIME ${helper_destination})
