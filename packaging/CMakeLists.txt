# What `make install` installs. The folders are fixed, because the command finds lib/ beside bin/.

set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(here "${CMAKE_CURRENT_BINARY_DIR}")

install(TARGETS libmoonscope EXPORT moonscope
  LIBRARY DESTINATION lib INCLUDES DESTINATION include/moonscope)
install(DIRECTORY "${LUA_HEADERS_DIR}/" DESTINATION include/moonscope)
install(FILES ../include/moonscope.h DESTINATION include/moonscope)

configure_file(moonscope.pc.in moonscope.pc @ONLY)
install(FILES "${here}/moonscope.pc" DESTINATION lib/pkgconfig)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(moonscope-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${here}/moonscope-config-version.cmake" moonscope-config.cmake
  DESTINATION lib/cmake/moonscope)
install(EXPORT moonscope NAMESPACE moonscope:: FILE moonscope-targets.cmake
  DESTINATION lib/cmake/moonscope)

# Not under share/lua, where `require` would take the annotations for the module.
install(FILES ../bindings/moonscope.lua DESTINATION share/moonscope/luals)

# The binaries hold Lua, whose licence is the last comment of lua.h.
file(READ ../LICENSE our_licence)
file(READ "${LUA_SOURCE_DIR}/lua.h" lua_licence)
string(REGEX MATCH "\\* Copyright \\(C\\).*SOFTWARE\\.\n" lua_licence "${lua_licence}")
string(REGEX REPLACE "\\* ?" "" lua_licence "${lua_licence}")
file(CONFIGURE OUTPUT copyright @ONLY
  CONTENT "@our_licence@\nMoonscope contains Lua @LUA_RELEASE@:\n\n@lua_licence@")
install(FILES "${here}/copyright" DESTINATION share/doc/moonscope)

if(TARGET moonscope)
  install(TARGETS moonscope moonscope-lua RUNTIME DESTINATION bin)
  install(DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/moonscope" DESTINATION lib)
  # The manuals come from running the commands.
  if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(manuals)
  endif()
endif()

include(Packages.cmake)
