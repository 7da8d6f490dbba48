# twinray_embed(TARGET NAME FILE): lets TARGET's sources include "embedded/NAME.h", which holds the bytes of FILE as
# the std::string_view twinray::embedded::NAME. A null follows the last byte. Editing FILE rebuilds what includes it.
function(twinray_embed target name file)
  cmake_path(ABSOLUTE_PATH file)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(header ${folder}/embedded/${name}.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dfile=${file} -Dheader=${header} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding ${file}"
    VERBATIM)
  add_custom_target(embed_${name} DEPENDS ${header})
  add_dependencies(${target} embed_${name})
  target_include_directories(${target} SYSTEM PRIVATE ${folder})

  # For tools that need the headers and nothing compiled.
  if(NOT TARGET embedded_files)
    add_custom_target(embedded_files)
  endif()
  add_dependencies(embedded_files embed_${name})
endfunction()

# The build runs this file as a script to write the header.
if(CMAKE_SCRIPT_MODE_FILE)
  file(SIZE ${file} size)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${digits}")
  file(WRITE ${header} "// Generated from ${file}
#pragma once
#include <string_view>
namespace twinray::embedded {
inline constexpr std::string_view ${name}{\"${escapes}\", ${size}};
}
")
endif()
