find_package(CLI11 REQUIRED GLOBAL)

# The flags that the programs share.
add_library(twinray_flags INTERFACE)
target_link_libraries(twinray_flags INTERFACE twinray_session CLI11::CLI11)
