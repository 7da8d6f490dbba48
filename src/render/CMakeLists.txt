add_library(twinray_render STATIC
  adaptive.cpp
  bvh/build.cpp
  bvh/extent.cpp
  bvh/refit.cpp
  cpu_backend.cpp
  crew.cpp
  debug/arithmetic.cpp
  debug/checked_tracer.cpp
  debug/fault.cpp
  debug/parting.cpp
  debug/path_trace.cpp
  developing.cpp
  film.cpp
  flatten/attribute_store.cpp
  flatten/camera.cpp
  flatten/environment.cpp
  flatten/flattener.cpp
  flatten/geometry.cpp
  flatten/light_list.cpp
  flatten/light_tree.cpp
  flatten/lights.cpp
  flatten/materials.cpp
  flatten/motion.cpp
  flatten/own_trees.cpp
  flatten/scatterers.cpp
  flatten/seams.cpp
  flatten/shared_tree.cpp
  flatten/sky.cpp
  flatten/sky/atmosphere.cpp
  flatten/sky/daylight.cpp
  flatten/sky/spectrum.cpp
  flatten/tangents.cpp
  flatten/texture_store.cpp
  flatten/tree_store.cpp
  flatten/validate.cpp
  ledger.cpp
  pass.cpp
  tables/albedo_table.cpp)
target_link_libraries(twinray_render PUBLIC twinray_scene)
# Each is a whole tracer, and the second compiles the same headers with checks.
set_source_files_properties(cpu_backend.cpp debug/checked_tracer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(generate_albedos tables/generate_albedos.cpp)
target_link_libraries(generate_albedos PRIVATE twinray_base)
target_compile_options(generate_albedos PRIVATE -O2 -fno-sanitize=all)  # Or a debug build would wait minutes for it.
set_target_properties(generate_albedos PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(albedos ${CMAKE_CURRENT_BINARY_DIR}/albedos.bin)
add_custom_command(OUTPUT ${albedos} COMMAND generate_albedos ${albedos} DEPENDS generate_albedos VERBATIM)
twinray_embed(twinray_render albedos ${albedos})
