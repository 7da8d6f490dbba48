# All of the viewer that needs no window.
add_library(twinray_viewer_logic STATIC
  edit/document.cpp
  edit/gizmo.cpp
  edit/navigation.cpp
  edit/operations.cpp
  edit/survey.cpp
  live/difference.cpp
  live/live_render.cpp
  live/preview.cpp
  live/render_thread.cpp
  session/actions.cpp
  session/file_watcher.cpp
  session/folder.cpp
  session/messages.cpp
  session/rendering.cpp
  session/scene_file.cpp
  session/scene_saving.cpp
  session/signal_watcher.cpp
  session/workspace.cpp)
target_link_libraries(twinray_viewer_logic PUBLIC twinray_cli_common twinray_gl_interop)

# Frames on their way through OpenGL.
add_library(twinray_viewer_gl STATIC gl/canvas.cpp gl/layer.cpp gl/objects.cpp gl/selection_mask.cpp)
target_link_libraries(twinray_viewer_gl PUBLIC twinray_viewer_logic twinray_glad)
foreach(shader compose.frag cover.vert develop.frag heat.frag mask.frag mask.vert)
  string(MAKE_C_IDENTIFIER ${shader} name)
  twinray_embed(twinray_viewer_gl ${name} ${PROJECT_SOURCE_DIR}/shaders/${shader})
endforeach()
add_dependencies(embedded_files glad_sources)

add_library(twinray_viewer_ui STATIC
  ui/application.cpp
  ui/commands.cpp
  ui/dialogs.cpp
  ui/fields.cpp
  ui/file_picker.cpp
  ui/input.cpp
  ui/inspector.cpp
  ui/menu_bar.cpp
  ui/move_tool.cpp
  ui/navigator.cpp
  ui/object_page.cpp
  ui/overlays.cpp
  ui/paths.cpp
  ui/scene_fields.cpp
  ui/scene_tree.cpp
  ui/status_bar.cpp
  ui/theme.cpp
  ui/toolbar.cpp
  ui/viewport.cpp
  ui/widgets.cpp
  ui/window.cpp
  ui/wording.cpp)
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
target_link_libraries(viewer PRIVATE twinray_viewer_ui)
