set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(STATUS "Twinray: no MPI was found, so render-mpi is not built")
  return()
endif()

add_executable(render-mpi dealer.cpp fingerprint.cpp heartbeat.cpp link.cpp main.cpp remote_worker.cpp world.cpp)
target_link_libraries(render-mpi PRIVATE twinray_cli_job MPI::MPI_CXX)
