find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(jsoncpp REQUIRED)

twinray_add_test(scene_test
  SOURCES graph_test.cpp io/appearance_test.cpp io/exporters_test.cpp
    io/gltf_appearance_test.cpp io/gltf_geometry_test.cpp io/json_test.cpp io/keyframes_test.cpp
    io/mesh_file_test.cpp io/mitsuba_features_test.cpp io/mitsuba_test.cpp io/model_test.cpp io/pbrt_test.cpp
    io/properties_test.cpp io/public_files_test.cpp io/save_test.cpp io/schema_test.cpp io/asset_folder_test.cpp
    metals_test.cpp
  LIBRARIES twinray_scene draco::draco jsoncpp_lib meshoptimizer::meshoptimizer ZLIB::ZLIB)
# Once it inlines Valijson, GCC warns falsely of uninitialised sizes there.
set_source_files_properties(io/schema_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
