twinray_add_test(cuda_test
  SOURCES arithmetic.cu arithmetic_test.cpp failure_test.cpp
  LIBRARIES twinray_api twinray_cuda)
