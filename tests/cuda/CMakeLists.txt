# Kernels with a planted fault: they lack the flags of twinray_options, so nvcc fuses products and sums.
add_library(fused_kernels OBJECT fused_kernels.cu)
target_include_directories(fused_kernels PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fused_kernels PRIVATE GLM_FORCE_XYZW_ONLY)
target_compile_options(fused_kernels PRIVATE -fmad=true --expt-relaxed-constexpr -diag-suppress=20012)

twinray_add_test(cuda_test
  SOURCES failure_test.cpp launch_size_test.cpp planted_faults_test.cpp refill_test.cpp bvh_builder_test.cpp
  LIBRARIES fused_kernels twinray_session twinray_cuda)
target_link_options(cuda_test PRIVATE LINKER:--wrap=cudaStreamSynchronize,--wrap=__cudaPushCallConfiguration)

twinray_add_test(device_choice_test SOURCES device_choice_test.cpp LIBRARIES twinray_cuda)
foreach(call DriverGetVersion FuncGetAttributes GetDeviceCount GetDeviceProperties GetDeviceProperties_v2 SetDevice
    StreamCreateWithFlags)
  target_link_options(device_choice_test PRIVATE LINKER:--wrap=cuda${call})
endforeach()
