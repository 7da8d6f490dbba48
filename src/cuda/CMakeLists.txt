if(TWINRAY_HAS_CUDA)
  add_library(twinray_cuda STATIC
    arithmetic.cu
    check.cpp
    checked_kernels.cu
    developer.cu
    device_film.cpp
    device_scene.cpp
    diagnosis.cpp
    fast_kernels.cu
    fast_motion_kernels.cu
    fast_trace_kernels.cu
    film_means.cu
    gpu_backend.cpp
    inventory.cpp
    memory.cpp
    recorder.cpp
    scoped_device.cpp
    tree_builder.cu
    wavefront.cpp)
  set_source_files_properties(tree_builder.cu PROPERTIES COMPILE_OPTIONS --extended-lambda)
  list(JOIN CMAKE_CUDA_ARCHITECTURES ", " architectures)
  set_source_files_properties(inventory.cpp PROPERTIES COMPILE_DEFINITIONS TWINRAY_CUDA_ARCHITECTURES="${architectures}")
  # The static runtime opens the driver only when asked to, so the programs start where there is none.
  target_link_libraries(twinray_cuda PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  add_library(twinray_cuda STATIC gpu_backend_absent.cpp)
endif()
target_link_libraries(twinray_cuda PUBLIC twinray_render)

# Apart from the rest, so that only the viewer needs OpenGL's headers.
if(TWINRAY_HAS_VIEWER)
  if(TWINRAY_HAS_CUDA)
    add_library(twinray_gl_interop STATIC gl_interop.cpp texture_kernel.cu)
  else()
    add_library(twinray_gl_interop STATIC gl_interop_absent.cpp)
  endif()
  target_link_libraries(twinray_gl_interop PUBLIC twinray_cuda PRIVATE twinray_glad)
endif()
