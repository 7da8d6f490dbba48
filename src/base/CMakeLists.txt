find_package(fmt REQUIRED GLOBAL)
find_package(glm REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)

add_library(twinray_base STATIC
  field.cpp
  read_file.cpp)
target_link_libraries(twinray_base PUBLIC twinray_options fmt::fmt glm::glm TBB::tbb)
