# Lua's public headers, in LUA_HEADERS_DIR: all of it that a host, or the rest of Moonscope, can see.

set(LUA_HEADERS_DIR "${PROJECT_BINARY_DIR}/include")
foreach(header lua.h lauxlib.h lualib.h)
  configure_file("${LUA_SOURCE_DIR}/${header}" "${LUA_HEADERS_DIR}/${header}" COPYONLY)
endforeach()

# A host should not need the generated header that Debian's luaconf.h includes.
file(READ "${LUA_SOURCE_DIR}/luaconf.h" luaconf)
file(STRINGS "${lua_config}/lua5.4-deb-multiarch.h" multiarch)
string(REPLACE "#include \"lua5.4-deb-multiarch.h\"" "${multiarch}" luaconf "${luaconf}")
file(CONFIGURE OUTPUT "${LUA_HEADERS_DIR}/luaconf.h" CONTENT "@luaconf@" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${LUA_SOURCE_DIR}/luaconf.h")

# Lua's tarballs have this file, but its git repository does not.
file(CONFIGURE OUTPUT "${LUA_HEADERS_DIR}/lua.hpp" CONTENT [[
// Lua's API for C++.
extern "C" {
#include "lauxlib.h"
#include "lua.h"
#include "lualib.h"
}
]])

add_library(ms_lua_headers INTERFACE)
target_include_directories(ms_lua_headers SYSTEM INTERFACE "${LUA_HEADERS_DIR}")
target_link_libraries(ms_lua_headers INTERFACE lua_upstream_settings)
