# oracle-lua: upstream Lua that reports each load, call and dispatch to the naive counters here.

# Copies upstream's FILE into the build folder, with a call added after each given piece of text.
function(add_oracle_calls file)
  file(READ "${LUA_SOURCE_DIR}/${file}" text)
  while(ARGN)
    list(POP_FRONT ARGN anchor call)
    string(FIND "${text}" "${anchor};" found)
    if(found EQUAL -1)
      message(FATAL_ERROR "The oracle needs '${anchor};' in ${LUA_SOURCE_DIR}/${file}")
    endif()
    string(REPLACE "${anchor};" "${anchor}; ${call};" text "${text}")
  endwhile()
  # Debian 12 patches 5.4.4 so that it uses a freed stack once a __concat has made the stack grow.
  string(REPLACE "L->top = top - (n - 1);" "L->top -= n - 1;" text "${text}")
  set(text "#include \"lprefix.h\"\n#include \"tests/oracle/interpreter/events.h\"\n${text}")
  file(CONFIGURE OUTPUT "${file}" CONTENT "@text@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${LUA_SOURCE_DIR}/${file}")
endfunction()

add_oracle_calls(lvm.c "vmfetch()" "oracle_dispatched(ci, cl->p, pc - 1)")
add_oracle_calls(ldo.c
  "ci->u.l.savedpc = p->code" "oracle_called(ci)"
  "luaF_initupvals(L, cl)" "oracle_loaded(L, cl->p)")
add_oracle_calls(lua.c "luaL_openlibs(L)" "oracle_opened(L)")

file(GLOB unedited "${LUA_SOURCE_DIR}/l*.c")
list(FILTER unedited EXCLUDE REGEX "/(lvm|ldo|lua|luac|ltests)\\.c$")
add_library(oracle_upstream OBJECT ${unedited}
  "${CMAKE_CURRENT_BINARY_DIR}/lvm.c" "${CMAKE_CURRENT_BINARY_DIR}/ldo.c"
  "${CMAKE_CURRENT_BINARY_DIR}/lua.c")
target_include_directories(oracle_upstream SYSTEM PUBLIC "${LUA_SOURCE_DIR}")
target_include_directories(oracle_upstream PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(oracle_upstream PRIVATE LUA_USE_JUMPTABLE=0)
target_compile_options(oracle_upstream PRIVATE -O1 -w -fno-sanitize=all)
target_link_libraries(oracle_upstream PUBLIC lua_upstream_settings)

add_executable(oracle-lua events.c ledger.c module.c operands.c registers.c)
target_link_libraries(oracle-lua PRIVATE ms_settings oracle_upstream)
set_target_properties(oracle-lua PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
