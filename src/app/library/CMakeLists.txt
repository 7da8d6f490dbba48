# The public library: all that is installed of the C++.
twinray_sources(sources .)
add_library(twinray SHARED ${sources})
add_library(twinray::twinray ALIAS twinray)
file(GLOB headers CONFIGURE_DEPENDS include/twinray/*.h)
target_sources(twinray PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_compile_features(twinray PUBLIC cxx_std_20)
target_link_libraries(twinray PRIVATE twinray_session twinray_cuda)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(twinray PRIVATE LINKER:--version-script=${exports})
set_target_properties(twinray PROPERTIES LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT SKBUILD)  # A wheel cannot hold links.
  set_target_properties(twinray PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 2)
endif()
