twinray_add_test(api_test
  SOURCES debugging_test.cpp editing_test.cpp import_test.cpp known_answers_test.cpp lights_test.cpp materials_test.cpp
          media_test.cpp motion_test.cpp pinned_hashes_test.cpp renderer_test.cpp robustness_test.cpp saving_test.cpp
          textures_test.cpp glass_test.cpp guiding_test.cpp
  LIBRARIES twinray_session twinray_cuda)

# This one sees the public library alone, as a user's program does.
twinray_add_test(library_test SOURCES library_test.cpp LIBRARIES twinray::twinray)
