# Tests under sanitizers within an ordinary build. Each compiles the sources that it is about once more, with the sanitizer
# and with assertions, and takes the rest from the libraries. That is much quicker than a second build of everything.

# twinray_add_sanitized_test(NAME SANITIZERS FOLDERS folder... SOURCES ... LIBRARIES ...): the folders are below src/.
function(twinray_add_sanitized_test name sanitizers)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FOLDERS;SOURCES;LIBRARIES")
  list(TRANSFORM arg_FOLDERS PREPEND ${PROJECT_SOURCE_DIR}/src/)
  twinray_sources(sources ${arg_FOLDERS})
  twinray_add_test(${name} PREFIX ${name}. SOURCES ${arg_SOURCES} ${sources} LIBRARIES ${arg_LIBRARIES}
    PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES= ENVIRONMENT_MODIFICATION TWINRAY_REQUIRE_GPU=unset:)  # The driver is not instrumented.
  target_compile_options(${name} PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all -g1 -UNDEBUG)
  target_link_options(${name} PRIVATE -fsanitize=${sanitizers})
endfunction()

twinray_add_sanitized_test(kernel_asan_test address,undefined,float-cast-overflow
  FOLDERS render/cpu render/guiding SOURCES kernel_test.cpp LIBRARIES twinray_session twinray_highway)

set(folders render/schedule app/session/renderer)
set(tests single_worker.cpp ../render/device_scheduler_test.cpp)
set(libraries twinray_session twinray_cuda)
if(TWINRAY_HAS_VIEWER)
  list(APPEND folders app/viewer/live app/viewer/workspace)
  list(APPEND tests ../app/viewer/live_render_test.cpp ../app/viewer/workspace_test.cpp)
  list(APPEND libraries twinray_viewer_logic)
endif()
twinray_add_sanitized_test(threads_tsan_test thread FOLDERS ${folders} SOURCES ${tests} LIBRARIES ${libraries})
set_source_files_properties(kernel_test.cpp single_worker.cpp ${PROJECT_SOURCE_DIR}/src/render/cpu/stream/stream_traversal.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
