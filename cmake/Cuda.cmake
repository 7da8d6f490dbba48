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

if(TWINRAY_EVERY_GPU)
  # A card runs the code of any earlier one of its family, so the first of each serves. PTX is for families to come.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(FILTER known INCLUDE REGEX "^(75|[89]0|[0-9][0-9]0)$")
  list(SORT known COMPARE NATURAL)
  list(POP_BACK known newest)
  list(TRANSFORM known APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${known} ${newest})
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Native code for Hopper, and PTX that the driver compiles for any other card from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "GPU architectures to build for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(TWINRAY_HAS_CUDA ON)

# CMake 3.25.1 does not know nvcc's flag for C++20, and would compile C++17 without a word.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
