add_library(twinray_api STATIC exposure.cpp renderer.cpp)
target_link_libraries(twinray_api PUBLIC twinray_scene PRIVATE twinray_cuda)
