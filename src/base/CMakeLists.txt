find_library(b64_library b64 REQUIRED)
find_library(murmurhash_library murmurhash REQUIRED)
find_library(exif_library exif REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED GLOBAL)
find_package(glm REQUIRED GLOBAL)
find_package(GIF 5 REQUIRED GLOBAL)
find_package(PNG 1.6 REQUIRED GLOBAL)
find_package(TIFF 4 REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(openexr REQUIRED IMPORTED_TARGET GLOBAL OpenEXR>=2.5)  # Debian's CMake package warns of missing files.
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET GLOBAL libwebp)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

twinray_sources(sources .)
add_library(twinray_base STATIC ${sources})
target_link_libraries(twinray_base
  PUBLIC twinray_options fmt::fmt glm::glm TBB::tbb
  PRIVATE ${b64_library} ${exif_library} ${murmurhash_library} GIF::GIF PNG::PNG TIFF::TIFF ZLIB::ZLIB PkgConfig::openexr PkgConfig::stb PkgConfig::webp PkgConfig::xxhash)

pkg_check_modules(ocio QUIET IMPORTED_TARGET OpenColorIO>=2.1)
if(ocio_FOUND)
  target_compile_definitions(twinray_base PRIVATE TWINRAY_HAS_OCIO)
  target_link_libraries(twinray_base PRIVATE PkgConfig::ocio)
endif()
