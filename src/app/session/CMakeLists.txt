find_package(RapidJSON REQUIRED)

# What the command line, the viewer, MPI and the public library all sit on.
twinray_sources(sources .)
list(REMOVE_ITEM sources renderer/processor.cpp setup/exit_on_old_processor.cpp)
add_library(twinray_session STATIC ${sources})
target_compile_definitions(twinray_session PUBLIC TWINRAY_VERSION="${PROJECT_VERSION}")
target_include_directories(twinray_session SYSTEM PUBLIC ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(twinray_session PUBLIC twinray_render PRIVATE twinray_cuda)
twinray_embed(twinray_session default_scene ${PROJECT_SOURCE_DIR}/assets/default.json)
twinray_embed(twinray_session report_page comparison/report.html)

if(OpenImageDenoise_FOUND)
  target_compile_definitions(twinray_session PRIVATE TWINRAY_HAS_OIDN)
  target_link_libraries(twinray_session PRIVATE OpenImageDenoise)
endif()

# These two are compiled without twinray_options, since they test for the instructions that it enables. A program exits
# as it starts on a processor that lacks them, and the shared library throws an exception when it is first used.
add_library(twinray_processor STATIC renderer/processor.cpp)
add_library(twinray_processor_exit OBJECT setup/exit_on_old_processor.cpp)
foreach(target twinray_processor twinray_processor_exit)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endforeach()
target_link_libraries(twinray_session INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:twinray_processor_exit>>" twinray_processor)
twinray_optimise(1 twinray_session)
