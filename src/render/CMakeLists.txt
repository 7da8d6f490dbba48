add_library(twinray_render STATIC
  bvh/binary_tree.cpp
  bvh/build.cpp
  bvh/split.cpp
  cpu_backend.cpp
  flatten/attribute_store.cpp
  flatten/flattener.cpp
  flatten/geometry.cpp
  flatten/lights.cpp
  flatten/materials.cpp
  flatten/own_trees.cpp
  flatten/shared_tree.cpp
  flatten/sky.cpp
  flatten/sky/atmosphere.cpp
  flatten/sky/daylight.cpp
  flatten/sky/spectrum.cpp
  flatten/tree_store.cpp
  pass.cpp
  schedule.cpp)
target_link_libraries(twinray_render PUBLIC twinray_scene)
