# What `cmake --install` puts where, and the Debian packages that CPack makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
set(data ${CMAKE_INSTALL_DATADIR}/twinray)

# The library. It is shared and shows none of its dependencies, so a program needs nothing else to build against it.
set(for_cmake ${CMAKE_INSTALL_LIBDIR}/cmake/twinray)
install(TARGETS twinray EXPORT twinray FILE_SET HEADERS)
install(EXPORT twinray FILE twinray-config.cmake NAMESPACE twinray:: DESTINATION ${for_cmake})
write_basic_package_version_file(twinray-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/twinray-config-version.cmake DESTINATION ${for_cmake})

# twinray_install_page(PAGE PROGRAM COMPONENT SUMMARY): a man page, made from the program's help.
find_program(TWINRAY_HELP2MAN help2man)
function(twinray_install_page page program component summary)
  if(NOT TWINRAY_HELP2MAN OR TWINRAY_SANITIZE)
    return()
  endif()
  add_custom_command(
    OUTPUT ${page}.1.gz
    COMMAND ${TWINRAY_HELP2MAN} --no-info "--name=${summary}" --output=${page}.1
            "--version-string=${page} ${PROJECT_VERSION}" "--source=Twinray ${PROJECT_VERSION}"
            --include=${CMAKE_CURRENT_SOURCE_DIR}/see-also.man $<TARGET_FILE:${program}>
    COMMAND gzip --force --best --no-name ${page}.1
    DEPENDS ${program} see-also.man
    VERBATIM)
  add_custom_target(page_of_${page} ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${page}.1.gz)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
endfunction()

function(twinray_install_program program component)
  install(TARGETS ${program} COMPONENT ${component})
  install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME ${program} COMPONENT ${component})
endfunction()

if(TARGET render)
  twinray_install_program(render main)
  twinray_install_page(render render main "path tracer whose CPU and GPU give the same bits")

  # Other packages have a program named render too. This name is ours alone.
  file(CREATE_LINK render ${CMAKE_CURRENT_BINARY_DIR}/twinray SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/twinray TYPE BIN)
  install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME twinray)
  twinray_install_page(twinray render main "path tracer whose CPU and GPU give the same bits")
endif()
if(TARGET viewer)
  twinray_install_program(viewer main)
  twinray_install_page(viewer viewer main "look around a scene with Twinray, and edit it")
  install(FILES twinray.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES twinray.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()
if(TARGET render-mpi)
  twinray_install_program(render-mpi mpi)
  install(FILES render-mpi.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT mpi)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}-mpi RENAME copyright COMPONENT mpi)
endif()

install(FILES ${PROJECT_SOURCE_DIR}/docs/scene.schema.json DESTINATION ${data})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/ DESTINATION ${data}/scenes PATTERN selftest EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${data} USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/NOTICES.md
              ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# The full terms of what NOTICES.md lists as compiled in, as the packages that we built with give them.
foreach(package fonts-font-awesome fonts-roboto-unhinted libcli11-dev libfmt-dev libglm-dev libhwy-dev libimgui-dev
                libkainjow-mustache-dev libstb-dev python3-glad rapidjson-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright terms)
    install(FILES ${terms} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party RENAME ${package})
  endif()
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Twinray authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME twinray)
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS libgl1)  # GLFW opens it at run time.
set(CPACK_DEBIAN_MAIN_PACKAGE_CONFLICTS raster3d)  # It has a /usr/bin/render too.
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The render program, the viewer and the C++ library.\nA GPU needs NVIDIA's driver, and no toolkit.")
set(CPACK_DEBIAN_MPI_PACKAGE_NAME twinray-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "openmpi-bin, twinray (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_DESCRIPTION "render-mpi, which shares a render among many machines.")
include(CPack)
