find_package(CLI11 REQUIRED)

# The argument parser, and the flags that the programs share.
twinray_sources(sources .)
add_library(twinray_flags STATIC ${sources})
target_link_libraries(twinray_flags PUBLIC twinray_session PRIVATE CLI11::CLI11)
# CLI11 is slow to compile. In a unit of its own, it is not compiled again when a flag or an option changes.
set_source_files_properties(argument_parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
twinray_optimise(1 twinray_flags)
