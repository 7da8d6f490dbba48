# twinray_options: the compiler settings of every target. The arithmetic flags are what makes devices agree.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20)

# The same objects go into the programs and the shared library. With hidden symbols that costs no speed.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(twinray_options INTERFACE)
target_include_directories(twinray_options INTERFACE ${PROJECT_SOURCE_DIR}/src)

# Without this, each component of glm's vectors is a union of x, r and s, which keeps compilers from holding them in
# registers. That slows the CPU's shading by a tenth.
target_compile_definitions(twinray_options INTERFACE GLM_FORCE_XYZW_ONLY)

set(host_arithmetic -ffp-contract=off -fno-math-errno)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND host_arithmetic -march=x86-64-v3)  # FMA and AVX2
endif()
set(device_arithmetic -fmad=false -prec-div=true -prec-sqrt=true -ftz=false)

set(host_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
set(device_warnings -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
                    -diag-suppress=20012)  # glm marks defaulted functions __device__
if(TWINRAY_WERROR)
  list(APPEND host_warnings -Werror)
  list(APPEND device_warnings -Werror=all-warnings)
endif()

add_library(twinray_warnings INTERFACE)
target_compile_options(twinray_warnings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${host_warnings}>")
target_link_libraries(twinray_options INTERFACE twinray_warnings)

# If an initialiser of an aggregate throws, GCC 12 destroys the members of an earlier, nested aggregate twice, unless
# that was written with its type, as in `.roles = NodeRoles{...}`. Bad input makes initialisers throw. With this flag,
# the second destruction of a std::unique_ptr, or of an empty container, does no harm. The render layer has no such
# initialisers, and keeps the optimisation.
set(outside_render "$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,twinray_render>>")
target_compile_options(twinray_options INTERFACE
  "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,${outside_render}>:-fno-lifetime-dse>")

if(TWINRAY_EVERY_GPU AND TWINRAY_HAS_CUDA)  # Each family's code takes 35 MB as it is.
  target_compile_options(twinray_options INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
endif()

list(JOIN host_arithmetic "," host_arithmetic_for_nvcc)
target_compile_options(twinray_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_arithmetic}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:${device_arithmetic};${device_warnings};-Xcompiler=${host_arithmetic_for_nvcc}>"
  # Without this, calls to constexpr functions of glm and the standard library compile to wrong device code.
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")

# twinray_optimise(LEVEL TARGET...): lowers the optimisation of targets whose speed matters less than their compile time.
# They must not call the path tracer's inline functions, or the linker might give the renderer their slower copies.
function(twinray_optimise level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O${level}>")
  endforeach()
endfunction()

if(TWINRAY_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(twinray_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-fno-omit-frame-pointer>")
  target_link_options(twinray_options INTERFACE ${sanitizers})
endif()
