include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
find_package(CLI11 REQUIRED)
find_package(RapidJSON REQUIRED)

# What the programs that render have in common: flags, loading, the choice of device, saving and exit statuses.
add_library(twinray_cli_common STATIC
  common/console.cpp
  common/devices.cpp
  common/exit_status.cpp
  common/json_writer.cpp
  common/open_scene.cpp
  common/outcome.cpp
  common/outputs.cpp
  common/values.cpp)
target_compile_definitions(twinray_cli_common PUBLIC TWINRAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(twinray_cli_common PUBLIC twinray_api CLI11::CLI11)
twinray_embed(twinray_cli_common default_scene ${PROJECT_SOURCE_DIR}/assets/default.json)

add_executable(render
  compare_command.cpp
  convert_command.cpp
  info_command.cpp
  main.cpp
  progress_display.cpp
  render_command.cpp
  render_job.cpp
  stop_signals.cpp)
target_link_libraries(render PRIVATE twinray_cli_common)
