pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET GLOBAL libprotobuf-c)
find_program(PROTOC_C protoc-c REQUIRED)

set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
add_custom_command(
  OUTPUT "${generated}/recording/recording.pb-c.c" "${generated}/recording/recording.pb-c.h"
  COMMAND "${PROTOC_C}" "--c_out=${generated}" recording/recording.proto
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  DEPENDS recording.proto
  VERBATIM)
set_source_files_properties("${generated}/recording/recording.pb-c.c" PROPERTIES COMPILE_OPTIONS -w)

add_library(ms_recording STATIC
  "${generated}/recording/recording.pb-c.c"
  arena.c checkout.c code.c coverage.c disabled.c durations.c histogram.c map.c merge.c output.c
  path.c profile.c read.c source.c summary.c table.c text.c timeline.c unpack.c wire.c write.c
  profile_merge.c renaming.c timeline_merge.c)
target_include_directories(ms_recording SYSTEM PUBLIC "${generated}")
target_compile_definitions(ms_recording PRIVATE XXH_INLINE_ALL)
target_link_libraries(ms_recording PUBLIC PkgConfig::PROTOBUF_C PRIVATE ms_settings)
