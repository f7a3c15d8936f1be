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
add_library(line_tracepoint MODULE line_tracepoint.c)
set_target_properties(line_tracepoint PROPERTIES PREFIX "")
target_link_libraries(line_tracepoint PRIVATE ms_settings ms_lua_headers)

add_library(true_time MODULE true_time.c)
set_target_properties(true_time PROPERTIES PREFIX "")
target_link_libraries(true_time PRIVATE ms_settings ms_lua_headers)

ms_lua_test(bench-harness harness/test.lua "STOPWATCH=${CMAKE_CURRENT_BINARY_DIR}/stopwatch")
