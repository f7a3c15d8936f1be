pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c)

add_library(ms_report STATIC annotate.c bytecode.c document.c format.c grid.c json.c overhead.c
  statistics.c)
target_link_libraries(ms_report PUBLIC ms_recording PRIVATE ms_settings PkgConfig::JSON_C m)
