# The rest of this folder is the stage `package`, which builds a clone of its own.
add_library(package_lua_host OBJECT lua_host.c)
target_link_libraries(package_lua_host PRIVATE ms_settings libmoonscope)

ms_lua_test(layers layers_test.lua "LUA_SOURCE=${LUA_SOURCE_DIR}")
ms_lua_test(interpreter-help interpreter_help_test.lua "LUA_RELEASE=${LUA_RELEASE}")
