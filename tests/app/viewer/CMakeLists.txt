find_package(X11 REQUIRED)

twinray_add_test(viewer_logic_test
  SOURCES assembly_test.cpp camera_actions_test.cpp creases_test.cpp editing_test.cpp final_render_test.cpp keying_test.cpp
    live_render_test.cpp manipulation_test.cpp navigation_test.cpp scene_file_test.cpp voxel_brush_test.cpp
    workspace_test.cpp
  LIBRARIES twinray_viewer_logic)
if(TWINRAY_HAS_CUDA)
  target_sources(viewer_logic_test PRIVATE switching_test.cpp)
endif()

# OpenGL drivers keep memory to the end of a process, which LeakSanitizer would report.
twinray_add_test(viewer_window_test
  SOURCES desktop.cpp inspector_test.cpp jobs_test.cpp shader_test.cpp window_test.cpp
  LIBRARIES twinray_viewer_ui PkgConfig::imgui X11::X11
  PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
set_source_files_properties(desktop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # Xlib's macros break GoogleTest.
list(TRANSFORM imgui_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE imgui_backends)
target_include_directories(viewer_window_test SYSTEM PRIVATE ${imgui_backends})
add_dependencies(viewer_window_test render viewer)

# tests/shipping compiles this against another Dear ImGui. The target is for the linter, and for trying the installed one.
add_executable(typing EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/shipping/typing.cpp)
target_compile_definitions(typing PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(typing PRIVATE twinray_options PkgConfig::imgui)
