cmake_minimum_required(VERSION 3.25)
project(twinray VERSION 0.1.0 DESCRIPTION "A path tracer whose CPU and GPU give the same bits" LANGUAGES CXX)

option(TWINRAY_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TWINRAY_WERROR "Treat compiler warnings as errors" OFF)
option(TWINRAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Cuda.cmake)
include(cmake/CompileOptions.cmake)
include(cmake/Embed.cmake)
include(cmake/Unity.cmake)
include(cmake/Viewer.cmake)

# The layers, lowest first. Each may include only those before it.
add_subdirectory(src/base)
add_subdirectory(src/scene)
add_subdirectory(src/render)
add_subdirectory(src/cuda)
add_subdirectory(src/app/api)
add_subdirectory(src/app/cli)
if(TWINRAY_HAS_VIEWER)
  add_subdirectory(src/app/viewer)
endif()

if(TWINRAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

if(TWINRAY_UNITY)
  twinray_unite(${PROJECT_SOURCE_DIR})
endif()
