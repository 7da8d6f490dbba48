find_package(embree REQUIRED)

twinray_add_test(render_test
  SOURCES film_test.cpp flatten/sky_test.cpp flatten/stamped_array_test.cpp kernel/sampler_test.cpp
          kernel/surface_test.cpp kernel/traversal_test.cpp schedule_test.cpp
  LIBRARIES twinray_render)

# Apart from the rest, which then need not carry Embree to a GPU host.
twinray_add_test(embree_test SOURCES kernel/embree_test.cpp LIBRARIES twinray_render embree)
