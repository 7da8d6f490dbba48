# Most of a small file's compile time goes to its headers, so a target's C++ files are compiled as one unit. The scene
# library would make too large a one, so its io/ and io/formats/ have their own. So do the folders that tests/sanitizers
# compiles again, since the linker can replace only a whole unit. If a file's local names clash with another's, mark it
# SKIP_UNITY_BUILD_INCLUSION; do not rename them for that.

option(TWINRAY_UNITY "Compile each target as one unit: a faster first build, and slower ones after an edit" ON)

function(twinray_unite_target target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(LENGTH sources count)
  if(count LESS 2)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(home ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^(io/formats|io|cpu|guiding|schedule|renderer|live|workspace)/" folder ${source})
    string(MAKE_C_IDENTIFIER "in/${folder}" group)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${home})
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# twinray_unite(DIRECTORY): for every target at or below it. Files with flags of their own stay apart, as do those
# marked SKIP_UNITY_BUILD_INCLUSION.
function(twinray_unite directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    twinray_unite_target(${target})
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    twinray_unite(${child})
  endforeach()
endfunction()
