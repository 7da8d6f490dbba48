find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

add_library(twinray_test_options INTERFACE)
target_include_directories(twinray_test_options INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(twinray_test_options INTERFACE TWINRAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(twinray_test_options INTERFACE twinray_options GTest::gmock)
# Optimising the tests themselves takes longer than it saves.
target_compile_options(twinray_test_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")

# twinray_add_test(NAME SOURCES ... LIBRARIES ... [PREFIX TEXT] [PROPERTIES ...]): a GoogleTest program whose cases CTest
# lists one by one, with NAME as their label.
function(twinray_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX" "SOURCES;LIBRARIES;PROPERTIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE twinray_test_options GTest::gmock_main ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX "${arg_PREFIX}"
    PROPERTIES LABELS ${name} ${arg_PROPERTIES})
endfunction()

# twinray_add_pytest(FOLDER): one test for CTest, with the programs on its path and the package importable.
function(twinray_add_pytest folder)
  string(MAKE_C_IDENTIFIER ${folder}_pytest name)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -m pytest -q -rs ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;TWINRAY_BUILD=${PROJECT_BINARY_DIR}"
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
endfunction()

if(TWINRAY_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  twinray_add_pytest(app/programs)
  add_library(hang MODULE app/programs/hang.cpp)
  target_link_libraries(hang PRIVATE twinray_base ${CMAKE_DL_LIBS})
  twinray_add_pytest(app/python)
  twinray_add_pytest(app/blender)
  twinray_add_pytest(shipping)
  add_executable(embed ${PROJECT_SOURCE_DIR}/examples/embed/main.cpp)
  target_link_libraries(embed PRIVATE twinray::twinray twinray_warnings)
  set_target_properties(embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()

add_subdirectory(app/api)
add_subdirectory(app/cli)
if(TWINRAY_HAS_VIEWER)
  add_subdirectory(app/viewer)
endif()
add_subdirectory(base)
add_subdirectory(fuzz)
add_subdirectory(render)
if(NOT TWINRAY_SANITIZE)
  add_subdirectory(sanitizers)
endif()
add_subdirectory(scene)
add_subdirectory(structure)
if(TWINRAY_HAS_CUDA)
  add_subdirectory(cuda)
endif()
