# twinray-usd is a folder of Python, which is run as a program of its own.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/twinray-usd twinray-usd/*.py)
foreach(module IN LISTS modules)
  configure_file(twinray-usd/${module} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/twinray-usd/${module} COPYONLY)
endforeach()
install(DIRECTORY twinray-usd ${helper_destination} FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
