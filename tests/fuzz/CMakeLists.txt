# libFuzzer targets, which only run.sh builds. Each has the command's code, less its main.
get_target_property(command_sources moonscope SOURCES)
list(FILTER command_sources EXCLUDE REGEX "^(main|project|unloaded)\\.c$")
list(TRANSFORM command_sources PREPEND "${PROJECT_SOURCE_DIR}/cli/" REGEX "^[^/$]")

add_library(fuzz_command OBJECT EXCLUDE_FROM_ALL ${command_sources} no_project.c)
target_compile_definitions(fuzz_command PRIVATE $<TARGET_PROPERTY:moonscope,COMPILE_DEFINITIONS>)
get_target_property(command_libraries moonscope LINK_LIBRARIES)
list(FILTER command_libraries EXCLUDE REGEX "^PkgConfig::POPT$")
pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)
target_link_libraries(fuzz_command PUBLIC ${command_libraries} PkgConfig::POPT)

foreach(name options recording)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(fuzz-${name} PRIVATE fuzz_command)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
