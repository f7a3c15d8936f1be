pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)

add_executable(moonscope child.c command.c count.c cover.c deliver.c diff.c gaps.c group_witness.c
  installation.c main.c measure.c message.c options.c output_checks.c overhead.c present.c profile.c
  progress.c project.c replay.c report.c run_folder.c run_settings.c setups.c terminal.c toggle.c
  trace.c unloaded.c)
target_compile_definitions(moonscope PRIVATE MS_LUA_RELEASE="${LUA_RELEASE}")
target_link_libraries(moonscope PRIVATE ms_settings ms_report ms_lua_headers PkgConfig::POPT)

add_subdirectory(lua)

# What `-- COMMAND` puts first on the search paths. The links are relative, so the tree can be moved.
set(stand_ins "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/moonscope")
file(MAKE_DIRECTORY "${stand_ins}/bin")
file(CREATE_LINK ../libmoonscope.so.0 "${stand_ins}/liblua5.4.so.0" SYMBOLIC)
foreach(name lua lua5.4)
  file(CREATE_LINK ../../../bin/moonscope-lua "${stand_ins}/bin/${name}" SYMBOLIC)
endforeach()
