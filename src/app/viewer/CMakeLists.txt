# All of the viewer that needs no window.
twinray_sources(sources edit live workspace)
add_library(twinray_viewer_logic STATIC ${sources})
target_link_libraries(twinray_viewer_logic
  PUBLIC twinray_session twinray_gl_interop
  PRIVATE twinray_flags PkgConfig::muparser)

# The code that draws frames with OpenGL.
twinray_sources(sources gl)
add_library(twinray_viewer_gl STATIC ${sources})
target_link_libraries(twinray_viewer_gl PUBLIC twinray_viewer_logic twinray_glad)
foreach(shader compose.frag fullscreen.vert heat.frag mask.frag mask.vert tone_map.frag)
  string(MAKE_C_IDENTIFIER ${shader} name)
  twinray_embed(twinray_viewer_gl ${name} ${PROJECT_SOURCE_DIR}/shaders/${shader})
endforeach()
add_dependencies(embedded_files glad_sources)

twinray_sources(sources ui)
add_library(twinray_viewer_ui STATIC ${sources})
target_compile_definitions(twinray_viewer_ui PUBLIC GLFW_INCLUDE_NONE)
list(TRANSFORM imgui_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE imgui_backends)
target_include_directories(twinray_viewer_ui SYSTEM PRIVATE ${imgui_backends})
target_link_libraries(twinray_viewer_ui
  PUBLIC twinray_viewer_gl
  PRIVATE PkgConfig::imgui PkgConfig::glfw ${CMAKE_DL_LIBS})
twinray_embed(twinray_viewer_ui text_font ${TWINRAY_TEXT_FONT})
twinray_embed(twinray_viewer_ui heading_font ${TWINRAY_HEADING_FONT})
twinray_embed(twinray_viewer_ui icon_font ${TWINRAY_ICON_FONT})

add_executable(viewer main.cpp)
target_link_libraries(viewer PRIVATE twinray_viewer_ui twinray_flags)
twinray_optimise(1 twinray_viewer_logic twinray_viewer_gl twinray_viewer_ui viewer)
