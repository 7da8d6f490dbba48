add_library(twinray_scene STATIC
  camera.cpp
  mesh.cpp
  node.cpp
  placement.cpp
  scene.cpp
  settings.cpp
  summary.cpp)
target_link_libraries(twinray_scene PUBLIC twinray_base)
