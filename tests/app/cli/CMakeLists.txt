twinray_add_test(cli_test
  SOURCES arguments_test.cpp convert_test.cpp debugging_test.cpp diff_test.cpp farm_test.cpp
          gpu_assignment_test.cpp import_test.cpp passes_test.cpp program.cpp
          rendering_test.cpp sequence_test.cpp stopping_test.cpp
  LIBRARIES twinray_session)
add_dependencies(cli_test render)
if(TARGET render-mpi)
  add_dependencies(cli_test render-mpi)
endif()
