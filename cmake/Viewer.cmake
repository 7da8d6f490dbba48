# Looks for what only the viewer needs, and sets TWINRAY_HAS_VIEWER. The rest of the project builds without it.

option(TWINRAY_VIEWER "Build the viewer if its packages are found" ON)
set(TWINRAY_HAS_VIEWER OFF)
if(NOT TWINRAY_VIEWER OR NOT TWINRAY_PROGRAMS)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(glfw QUIET IMPORTED_TARGET glfw3>=3.3)
pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
pkg_check_modules(muparser QUIET IMPORTED_TARGET muparser)
find_program(TWINRAY_GLAD glad)
set(font_search PATHS /usr/share/fonts /usr/local/share/fonts
                PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF truetype/font-awesome TTF)
find_file(TWINRAY_TEXT_FONT Roboto-Regular.ttf ${font_search})
find_file(TWINRAY_HEADING_FONT Roboto-Medium.ttf ${font_search})
find_file(TWINRAY_ICON_FONT fontawesome-webfont.ttf ${font_search})

foreach(need glfw_FOUND imgui_FOUND muparser_FOUND TWINRAY_GLAD
             TWINRAY_TEXT_FONT TWINRAY_HEADING_FONT TWINRAY_ICON_FONT)
  if(NOT ${need})
    message(STATUS "Twinray: this build has no viewer (${need} is not set); scripts/view installs what it needs")
    return()
  endif()
endforeach()
set(TWINRAY_HAS_VIEWER ON)

# twinray_glad: the OpenGL loader. Without --reproducible, its generator would go to the network.
set(glad_folder ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
  COMMAND ${TWINRAY_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad_folder} c
  COMMENT "Generating the OpenGL loader"
  VERBATIM)
add_custom_target(glad_sources DEPENDS ${glad_folder}/src/gl.c)
set_source_files_properties(${glad_folder}/src/gl.c PROPERTIES LANGUAGE CXX)
add_library(twinray_glad STATIC ${glad_folder}/src/gl.c)
add_dependencies(twinray_glad glad_sources)
target_include_directories(twinray_glad SYSTEM PUBLIC ${glad_folder}/include)
