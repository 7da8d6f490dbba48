find_package(embree REQUIRED)

twinray_add_test(render_test
  SOURCES debug/planted_faults_test.cpp film_test.cpp flatten/sky_test.cpp flatten/stamped_array_test.cpp
          flatten/validate_test.cpp kernel/bsdf_test.cpp kernel/light_test.cpp kernel/sampler_test.cpp
          kernel/surface_test.cpp kernel/traversal_test.cpp schedule_test.cpp
  LIBRARIES twinray_render)

# Apart from the rest, which then need not carry Embree to a GPU host.
twinray_add_test(embree_test SOURCES kernel/embree_test.cpp LIBRARIES twinray_render embree)

add_executable(rays_bench ${PROJECT_SOURCE_DIR}/bench/rays.cpp)
target_include_directories(rays_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(rays_bench PRIVATE TWINRAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(rays_bench PRIVATE twinray_render embree)
set_target_properties(rays_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

# A build with a planted fault: the probes of arithmetic, compiled with contraction.
twinray_add_test(fused_test
  SOURCES debug/fused_test.cpp ${PROJECT_SOURCE_DIR}/src/render/debug/arithmetic.cpp
  LIBRARIES twinray_base)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/render/debug/arithmetic.cpp
  PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")
