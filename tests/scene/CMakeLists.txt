twinray_add_test(scene_test
  SOURCES graph_test.cpp io/json_test.cpp io/mesh_file_test.cpp io/mitsuba_test.cpp io/save_test.cpp
    io/side_files_test.cpp metals_test.cpp
  LIBRARIES twinray_scene)
