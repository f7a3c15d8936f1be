# lua_upstream_settings: what any build of the source in LUA_SOURCE_DIR needs.

set(lua_config "${PROJECT_BINARY_DIR}/lua-config")
add_library(lua_upstream_settings INTERFACE)
target_compile_definitions(lua_upstream_settings INTERFACE LUA_USE_LINUX LUA_COMPAT_5_3)
target_include_directories(lua_upstream_settings SYSTEM INTERFACE "${lua_config}")
target_link_libraries(lua_upstream_settings INTERFACE m ${CMAKE_DL_LIBS})

# Debian's patched luaconf.h includes this.
file(CONFIGURE OUTPUT "${lua_config}/lua5.4-deb-multiarch.h" @ONLY CONTENT [[
#define DEB_HOST_MULTIARCH "@CMAKE_LIBRARY_ARCHITECTURE@"
]])

# Upstream looks only under /usr/local, so give it the paths of Debian's lua5.4 where those apply.
file(STRINGS "${LUA_SOURCE_DIR}/luaconf.h" lua_has_debian_paths REGEX "DEB_HOST_MULTIARCH")
if(EXISTS /etc/debian_version AND NOT lua_has_debian_paths)
  file(CONFIGURE OUTPUT "${lua_config}/debian-module-paths.h" @ONLY CONTENT [[
#define LUA_PATH_DEFAULT                                                     \
  "/usr/local/share/lua/5.4/?.lua;/usr/local/share/lua/5.4/?/init.lua;"      \
  "/usr/local/lib/lua/5.4/?.lua;/usr/local/lib/lua/5.4/?/init.lua;"          \
  "/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;./?.lua;./?/init.lua"
#define LUA_CPATH_DEFAULT                                                           \
  "/usr/local/lib/lua/5.4/?.so;/usr/lib/@CMAKE_LIBRARY_ARCHITECTURE@/lua/5.4/?.so;" \
  "/usr/lib/lua/5.4/?.so;/usr/local/lib/lua/5.4/loadall.so;./?.so"
]])
  target_compile_options(lua_upstream_settings INTERFACE
    "--include=${lua_config}/debian-module-paths.h")
endif()
