add_subdirectory(interpreter)

foreach(name stock programs random switching command)
  ms_lua_test(oracle-${name} ${name}_test.lua)
endforeach()

set(MOONSCOPE_LUA_TESTS "" CACHE PATH "Lua's own test suite (testes/), of the release being built")
if(MOONSCOPE_LUA_TESTS)
  add_test(NAME upstream-suite COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/upstream_suite.sh"
    "${MOONSCOPE_LUA_TESTS}" $<TARGET_FILE:moonscope-lua>)
endif()
