find_package(CLI11 REQUIRED)

# What the programs that render have in common: flags, loading, the choice of device, saving and exit statuses.
add_library(twinray_cli_common STATIC
  common/console.cpp
  common/devices.cpp
  common/exit_status.cpp
  common/open_scene.cpp
  common/outcome.cpp
  common/outputs.cpp
  common/playback.cpp
  common/replay.cpp
  common/trace_text.cpp
  common/values.cpp)
target_link_libraries(twinray_cli_common PUBLIC twinray_api CLI11::CLI11)
twinray_embed(twinray_cli_common default_scene ${PROJECT_SOURCE_DIR}/assets/default.json)

add_library(twinray_cli_comparison STATIC comparison/devices.cpp comparison/files.cpp comparison/findings.cpp)
target_link_libraries(twinray_cli_comparison PUBLIC twinray_cli_common)
twinray_embed(twinray_cli_comparison report_page comparison/report.html)

# A headless render, from its checkpoint to its files.
add_library(twinray_cli_job STATIC
  job/checkpoint_file.cpp
  job/description.cpp
  job/file_patterns.cpp
  job/job.cpp
  job/merge.cpp
  job/options.cpp
  job/production.cpp
  job/progress_display.cpp
  job/sequence.cpp
  job/stop_signals.cpp
  job/take.cpp)
target_link_libraries(twinray_cli_job PUBLIC twinray_cli_common)

add_executable(render
  compare_command.cpp
  convert_command.cpp
  diff_command.cpp
  info_command.cpp
  main.cpp
  selftest_command.cpp
  selftest_scenes.cpp
  trace_command.cpp)
target_link_libraries(render PRIVATE twinray_cli_comparison twinray_cli_job twinray_cuda)
foreach(file cloud.json furnace.json glowing-room.json lamps.json motion.json pins.txt showcase.json)
  cmake_path(GET file STEM stem)
  string(MAKE_C_IDENTIFIER selftest_${stem} name)
  twinray_embed(render ${name} ${PROJECT_SOURCE_DIR}/assets/selftest/${file})
endforeach()
