# Turns on the CUDA language where there is a toolkit, and sets TWINRAY_HAS_CUDA.

option(TWINRAY_CUDA "Build the GPU back end if the CUDA Toolkit is found" ON)
option(TWINRAY_EVERY_GPU "Build native code for every GPU from sm_75 up, as releases do" OFF)

set(TWINRAY_HAS_CUDA OFF)
if(TWINRAY_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(NOT TWINRAY_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Twinray: no CUDA Toolkit in use, so this build has the CPU back end alone")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
if(nvcc_version MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS 12)
  message(STATUS "Twinray: ${CMAKE_CUDA_COMPILER} is of CUDA ${CMAKE_MATCH_1}, and C++20 needs CUDA 12 or later, "
                 "so this build has the CPU back end alone")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake)
if(TWINRAY_EVERY_GPU)
  twinray_architectures_of_every_gpu(CMAKE_CUDA_ARCHITECTURES)
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  twinray_architectures_of_present_gpus(architectures)
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU architectures to build for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(TWINRAY_HAS_CUDA ON)

# CMake 3.25.1 does not know nvcc's flag for C++20, and would compile C++17 without a word.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
