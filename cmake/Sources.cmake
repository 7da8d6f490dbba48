# twinray_sources(VARIABLE FOLDER...): lists the .cpp and .cu files at or below the folders. A new file needs no entry in
# any CMakeLists.txt, as the build notices it.
function(twinray_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE host)
  list(TRANSFORM ARGN APPEND /*.cu OUTPUT_VARIABLE device)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${host} ${device})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()
