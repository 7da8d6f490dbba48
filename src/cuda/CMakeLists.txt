if(TWINRAY_HAS_CUDA)
  add_library(twinray_cuda STATIC
    check.cpp
    device_film.cpp
    device_scene.cpp
    diagnosis.cpp
    film_kernels.cu
    gpu_backend.cpp
    memory.cpp
    shade_kernels.cu
    trace_kernels.cu
    wavefront.cpp)
  # The static runtime opens the driver only when asked to, so the programs start where there is none.
  target_link_libraries(twinray_cuda PUBLIC CUDA::cudart_static)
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
