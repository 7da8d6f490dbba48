# The Python package, on the public library alone. In the build folder it is python/twinray.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/twinray)
twinray_sources(sources .)
nanobind_add_module(twinray_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(twinray_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(twinray_python PRIVATE twinray::twinray twinray_warnings)
set_target_properties(twinray_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)
nanobind_add_stub(twinray_stubs MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS twinray_python)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/twinray twinray/*.py twinray/py.typed)
foreach(file IN LISTS files)
  configure_file(twinray/${file} ${package}/${file} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS twinray_python twinray LIBRARY DESTINATION twinray COMPONENT python FILE_SET HEADERS EXCLUDE_FROM_ALL)
  install(FILES ${package}/_core.pyi DESTINATION twinray COMPONENT python)
endif()
