pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)

add_executable(moonscope child.c command.c deliver.c installation.c main.c measure.c message.c
  options.c overhead.c replay.c report.c run_folder.c setups.c)
target_compile_definitions(moonscope PRIVATE MS_LUA_RELEASE="${LUA_RELEASE}")
target_link_libraries(moonscope PRIVATE ms_settings ms_report PkgConfig::POPT)

add_subdirectory(lua)
