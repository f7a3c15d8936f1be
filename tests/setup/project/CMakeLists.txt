# Runs cmake/LuaSource.cmake alone, without the cost of finding a compiler.
cmake_minimum_required(VERSION 3.22)
project(lua_source_only LANGUAGES NONE)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/../../../cmake")
include(LuaSource)
file(WRITE "${PROJECT_BINARY_DIR}/result" "${LUA_RELEASE}\n${LUA_SOURCE_DIR}")
