add_library(twinray_api STATIC checkpoint.cpp exposure.cpp layers.cpp oidn.cpp renderer.cpp)
target_link_libraries(twinray_api PUBLIC twinray_render PRIVATE twinray_cuda)

find_package(OpenImageDenoise 2 QUIET)
if(OpenImageDenoise_FOUND)
  target_compile_definitions(twinray_api PRIVATE TWINRAY_HAS_OIDN)
  target_link_libraries(twinray_api PRIVATE OpenImageDenoise)
endif()
