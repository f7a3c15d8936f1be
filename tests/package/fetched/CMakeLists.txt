cmake_minimum_required(VERSION 3.22)
project(host VERSION 1.0 LANGUAGES C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

# `plain` uses nothing of Moonscope's, so it must be built alike with and without it.
add_executable(plain plain.c)

if(URL)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON) # As some parents and distributions have it.
  include(FetchContent)
  FetchContent_Declare(moonscope GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(moonscope)
  add_executable(embed embed.c)
  target_link_libraries(embed PRIVATE moonscope::moonscope)
endif()

install(TARGETS plain)
