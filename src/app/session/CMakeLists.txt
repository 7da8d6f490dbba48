find_package(RapidJSON REQUIRED)

# What the command line, the viewer, MPI and the public library all sit on.
twinray_sources(sources .)
list(REMOVE_ITEM sources renderer/processor_check.cpp)
add_library(twinray_session STATIC ${sources})
target_compile_definitions(twinray_session PUBLIC TWINRAY_VERSION="${PROJECT_VERSION}")
target_include_directories(twinray_session SYSTEM PUBLIC ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(twinray_session PUBLIC twinray_render PRIVATE twinray_cuda)
twinray_embed(twinray_session default_scene ${PROJECT_SOURCE_DIR}/assets/default.json)
twinray_embed(twinray_session report_page comparison/report.html)

find_package(OpenImageDenoise 2 QUIET)
if(OpenImageDenoise_FOUND)
  target_compile_definitions(twinray_session PRIVATE TWINRAY_HAS_OIDN)
  target_link_libraries(twinray_session PRIVATE OpenImageDenoise)
endif()

# It goes without twinray_options, whose instructions it looks for.
add_library(twinray_processor_check OBJECT renderer/processor_check.cpp)
target_link_libraries(twinray_session INTERFACE $<TARGET_OBJECTS:twinray_processor_check>)
