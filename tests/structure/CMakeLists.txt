twinray_add_test(structure_test
  SOURCES layers_test.cpp portable_math_test.cpp
  LIBRARIES twinray_base)
