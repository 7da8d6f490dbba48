twinray_sources(sources .)
list(REMOVE_ITEM sources tables/generate_albedos.cpp)
add_library(twinray_render STATIC ${sources})
target_link_libraries(twinray_render PUBLIC twinray_scene)
# stages.cpp compiles the whole path tracer, checked_tracer.cpp compiles the same headers with bounds checks, and
# stream_traversal.cpp includes itself for each instruction set.
set_source_files_properties(cpu/wavefront/stages.cpp debug/checked_tracer.cpp cpu/stream/stream_traversal.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# By default GCC keeps structures as large as a Surface in memory. Splitting them speeds shading by up to a twentieth.
set_source_files_properties(cpu/wavefront/stages.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=4096>")
target_link_libraries(twinray_render PRIVATE twinray_highway)

add_executable(generate_albedos tables/generate_albedos.cpp)
target_link_libraries(generate_albedos PRIVATE twinray_base)
target_compile_options(generate_albedos PRIVATE -O2 -fno-sanitize=all)  # Or a debug build would wait minutes for it.
set_target_properties(generate_albedos PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(albedos ${CMAKE_CURRENT_BINARY_DIR}/albedos.bin)
add_custom_command(OUTPUT ${albedos} COMMAND generate_albedos ${albedos} DEPENDS generate_albedos VERBATIM)
twinray_embed(twinray_render denoiser_weights denoise/weights.bin)
twinray_embed(twinray_render albedos ${albedos})

find_path(opensubdiv_headers opensubdiv/far/topologyRefiner.h)
find_library(opensubdiv_library osdCPU)
if(opensubdiv_headers AND opensubdiv_library)
  set_source_files_properties(flatten/refine/subdivision.cpp PROPERTIES
                              COMPILE_DEFINITIONS TWINRAY_HAS_OPENSUBDIV SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(twinray_render SYSTEM PRIVATE ${opensubdiv_headers})
  target_link_libraries(twinray_render PRIVATE ${opensubdiv_library})
endif()
