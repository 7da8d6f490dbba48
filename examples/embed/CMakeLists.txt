cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

find_package(twinray 2.0 REQUIRED)
add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE twinray::twinray)
