pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_program(STOCK_LUA lua5.4 REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# ms_c_test(NAME SOURCE LIBRARY...): a libcheck program, whose main is in support/check_main.c.
function(ms_c_test name source)
  add_executable(test-${name} ${source} "${PROJECT_SOURCE_DIR}/tests/support/check_main.c")
  target_link_libraries(test-${name} PRIVATE ms_settings PkgConfig::CHECK ${ARGN})
  add_test(NAME ${name} COMMAND test-${name})
endfunction()

# ms_lua_test(NAME SCRIPT [VARIABLE=VALUE...]): a luaunit script, run from tests/ by moonscope-lua.
function(ms_lua_test name script)
  add_test(NAME ${name} COMMAND moonscope-lua "${CMAKE_CURRENT_SOURCE_DIR}/${script}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests")
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    "MOONSCOPE_BIN=${PROJECT_BINARY_DIR}/bin" "STOCK_LUA=${STOCK_LUA}"
    "ORACLE_LUA=${PROJECT_BINARY_DIR}/tests/oracle-lua"
    "LUA_PATH=./?.lua\;/usr/share/lua/5.4/?.lua\;/usr/share/lua/5.4/?/init.lua" ${ARGN})
endfunction()

foreach(area setup package oracle recording commands page runtime tracepoints profiler timeline faults fuzz)
  add_subdirectory(${area})
endforeach()
