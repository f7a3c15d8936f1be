cmake_minimum_required(VERSION 3.22)
project(moonscope VERSION 0.1.0 LANGUAGES C)

option(MOONSCOPE_STRICT "Make warnings in Moonscope's own source errors" OFF)
option(MOONSCOPE_SANITIZE "Build with ASan, UBSan and Lua's assertions" OFF)
option(MOONSCOPE_TESTS "Build the tests, benchmarks and examples" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(LuaSource)

add_subdirectory(recording)
add_subdirectory(report)
add_subdirectory(vm)
add_subdirectory(instrument)
add_subdirectory(bindings)
add_subdirectory(cli)

if(MOONSCOPE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
