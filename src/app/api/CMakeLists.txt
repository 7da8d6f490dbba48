find_package(RapidJSON REQUIRED)

# The renderer as the programs use it, with the inner types.
add_library(twinray_api STATIC
  checkpoint.cpp exposure.cpp faults.cpp json_writer.cpp layers.cpp metadata.cpp oidn.cpp renderer.cpp)
target_compile_definitions(twinray_api PUBLIC TWINRAY_VERSION="${PROJECT_VERSION}")
target_include_directories(twinray_api SYSTEM PUBLIC ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(twinray_api PUBLIC twinray_render PRIVATE twinray_cuda)

find_package(OpenImageDenoise 2 QUIET)
if(OpenImageDenoise_FOUND)
  target_compile_definitions(twinray_api PRIVATE TWINRAY_HAS_OIDN)
  target_link_libraries(twinray_api PRIVATE OpenImageDenoise)
endif()

# It goes without twinray_options, whose instructions it looks for.
add_library(twinray_processor_check OBJECT processor_check.cpp)
target_link_libraries(twinray_api INTERFACE $<TARGET_OBJECTS:twinray_processor_check>)

# The public library: all that is installed of the C++.
add_library(twinray SHARED library/mesh.cpp library/renderer.cpp library/scene.cpp)
add_library(twinray::twinray ALIAS twinray)
target_sources(twinray PUBLIC FILE_SET HEADERS BASE_DIRS include FILES
  include/twinray/error.h include/twinray/renderer.h include/twinray/scene.h include/twinray/twinray.h)
target_compile_features(twinray PUBLIC cxx_std_20)
target_link_libraries(twinray PRIVATE twinray_api twinray_cuda)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map)
target_link_options(twinray PRIVATE LINKER:--version-script=${exports})
set_target_properties(twinray PROPERTIES LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT SKBUILD)  # A wheel cannot hold links.
  set_target_properties(twinray PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 2)
endif()
