# Open Image Denoise is optional. Debian 12 has no package of it, so it usually lies in a folder that the dynamic loader
# does not search, and installed programs must be told where.
find_package(OpenImageDenoise 2 QUIET)
if(OpenImageDenoise_FOUND)
  get_target_property(oidn_folder OpenImageDenoise LOCATION)
  cmake_path(GET oidn_folder PARENT_PATH oidn_folder)
  if(NOT oidn_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND CMAKE_INSTALL_RPATH ${oidn_folder})
  endif()
endif()
