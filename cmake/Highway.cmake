# twinray_highway: Google's Highway, with which the CPU traverses the BVH with a ray in each SIMD lane. It is optional,
# and only its headers are used.

add_library(twinray_highway INTERFACE)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(highway QUIET libhwy>=1.0)
if(NOT highway_FOUND)
  message(STATUS "Twinray: Highway 1.0 or later was not found, so the CPU casts one ray at a time, which is slower")
  return()
endif()
target_include_directories(twinray_highway SYSTEM INTERFACE ${highway_INCLUDE_DIRS})
# Highway's AVX2 target would otherwise ask for more than x86-64-v3, and its assertions for its library.
target_compile_definitions(twinray_highway INTERFACE TWINRAY_HAS_HIGHWAY HWY_DISABLE_PCLMUL_AES HWY_IS_DEBUG_BUILD=0)
