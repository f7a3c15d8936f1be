set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(stopwatch stopwatch.c)
target_link_libraries(stopwatch PRIVATE ms_settings)

# The system's lua5.4 loads this module, and supplies its symbols.
pkg_check_modules(STOCK_LUA_HEADERS REQUIRED lua5.4)
add_library(count_hook MODULE count_hook.c)
set_target_properties(count_hook PROPERTIES PREFIX "")
target_include_directories(count_hook SYSTEM PRIVATE ${STOCK_LUA_HEADERS_INCLUDE_DIRS})
target_link_libraries(count_hook PRIVATE ms_settings)

# And moonscope-lua these.
foreach(module line_tracepoint span_costs true_time)
  add_library(${module} MODULE ${module}.c)
  set_target_properties(${module} PROPERTIES PREFIX "")
  target_link_libraries(${module} PRIVATE ms_settings ms_lua_headers)
endforeach()

add_executable(through_c through_c.c)
target_link_libraries(through_c PRIVATE ms_settings libmoonscope)

ms_lua_test(bench-harness harness/test.lua "STOPWATCH=${CMAKE_CURRENT_BINARY_DIR}/stopwatch")
