find_package(PNG REQUIRED)

twinray_add_test(base_test
  SOURCES image/comparison_test.cpp image/image_file_test.cpp image/pixels_test.cpp image/texels_test.cpp
          math/portable_test.cpp write_file_test.cpp
  LIBRARIES twinray_base PkgConfig::openexr PkgConfig::webp PNG::PNG)
