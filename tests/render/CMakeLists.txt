find_package(embree REQUIRED)

twinray_add_test(render_test
  SOURCES bvh/bvh_test.cpp debug/planted_faults_test.cpp film_test.cpp sky/sky_test.cpp flatten/versioned_array_test.cpp
          flatten/validate_test.cpp kernel/bsdf_test.cpp kernel/light_test.cpp kernel/sampler_test.cpp
          kernel/surface_test.cpp kernel/traversal_test.cpp device_scheduler_test.cpp sample_coverage_test.cpp
          denoiser_test.cpp guiding/guide_test.cpp
  LIBRARIES twinray_render)

# Apart from the rest, which then need not carry Embree to a GPU host.
twinray_add_test(embree_test SOURCES kernel/embree_test.cpp LIBRARIES twinray_render embree)

# A build with a planted fault: the probes of arithmetic, compiled with contraction.
twinray_add_test(fused_test
  SOURCES debug/fused_test.cpp ${PROJECT_SOURCE_DIR}/src/render/debug/arithmetic.cpp
  LIBRARIES twinray_base)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/render/debug/arithmetic.cpp
  PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")
