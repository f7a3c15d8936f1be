pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c)

add_library(ms_report STATIC annotate.c bytecode.c callgrind.c coverage.c coverage_json.c
  coverage_text.c diff.c diff_formats.c document.c draft.c format.c grid.c json.c lcov.c matching.c
  names.c overhead.c selection.c statistics.c)
target_sources(ms_report PRIVATE amounts.c profile_figures.c profile_json.c profile_text.c
  timeline_figures.c timeline_json.c timeline_text.c chrome.c folded.c frames.c pprof.c
  versions.c)
ms_add_proto(ms_report pprof)
find_package(ZLIB REQUIRED)
target_link_libraries(ms_report PRIVATE ZLIB::ZLIB)
target_link_libraries(ms_report PUBLIC ms_recording PRIVATE ms_settings PkgConfig::JSON_C m)
add_subdirectory(html)
