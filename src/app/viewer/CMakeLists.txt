include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

# All of the viewer that needs no window.
add_library(twinray_viewer_logic STATIC
  edit/document.cpp
  edit/gizmo.cpp
  edit/navigation.cpp
  edit/node_path.cpp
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
  session/signal_watcher.cpp
  session/workspace.cpp)
target_link_libraries(twinray_viewer_logic PUBLIC twinray_cli_common twinray_gl_interop)
