cmake_minimum_required(VERSION 3.22)
project(moonscope VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Lua 5.4 with exact counters, coverage, tracepoints and a profiler")

option(MOONSCOPE_STRICT "Make warnings in Moonscope's own source errors" OFF)
set(MOONSCOPE_SANITIZE OFF CACHE STRING "ON for ASan and UBSan, or thread for TSan")
option(MOONSCOPE_PROBES "Look for USDT tracers; off only to measure what that costs" ON)
option(MOONSCOPE_COMMANDS "Build moonscope and moonscope-lua too" ${PROJECT_IS_TOP_LEVEL})
option(MOONSCOPE_TESTS "Build the tests, benchmarks and examples" OFF)

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(LuaSource)
include(LuaHeaders)

add_subdirectory(recording)
add_subdirectory(vm)
add_subdirectory(instrument)
add_subdirectory(bindings)
include(Runtime)

if(MOONSCOPE_COMMANDS OR MOONSCOPE_TESTS)
  add_subdirectory(report)
  add_subdirectory(cli)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()

if(MOONSCOPE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
