twinray_sources(sources .)
list(REMOVE_ITEM sources tables/generate_albedos.cpp)
add_library(twinray_render STATIC ${sources})
target_link_libraries(twinray_render PUBLIC twinray_scene)
# tracer.cpp compiles the whole path tracer, and checked_tracer.cpp compiles the same headers with bounds checks.
set_source_files_properties(cpu/tracer.cpp debug/checked_tracer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(generate_albedos tables/generate_albedos.cpp)
target_link_libraries(generate_albedos PRIVATE twinray_base)
target_compile_options(generate_albedos PRIVATE -O2 -fno-sanitize=all)  # Or a debug build would wait minutes for it.
set_target_properties(generate_albedos PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(albedos ${CMAKE_CURRENT_BINARY_DIR}/albedos.bin)
add_custom_command(OUTPUT ${albedos} COMMAND generate_albedos ${albedos} DEPENDS generate_albedos VERBATIM)
twinray_embed(twinray_render denoiser_weights denoise/weights.bin)
twinray_embed(twinray_render albedos ${albedos})
