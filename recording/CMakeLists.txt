pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET GLOBAL libprotobuf-c)
find_program(PROTOC_C protoc-c REQUIRED)

# Compiles NAME.proto of the current folder into the target. Its header is "FOLDER/NAME.pb-c.h".
function(ms_add_proto target name)
  set(generated "${PROJECT_BINARY_DIR}/generated")
  file(RELATIVE_PATH stem "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  file(MAKE_DIRECTORY "${generated}")
  add_custom_command(
    OUTPUT "${generated}/${stem}.pb-c.c" "${generated}/${stem}.pb-c.h"
    COMMAND "${PROTOC_C}" "--c_out=${generated}" ${stem}.proto
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS ${name}.proto
    VERBATIM)
  set_source_files_properties("${generated}/${stem}.pb-c.c" PROPERTIES COMPILE_OPTIONS -w)
  target_sources(${target} PRIVATE "${generated}/${stem}.pb-c.c")
  target_include_directories(${target} SYSTEM PUBLIC "${generated}")
endfunction()

add_library(ms_recording STATIC
  arena.c checkout.c code.c code_writer.c coverage.c disabled.c durations.c histogram.c map.c
  merge.c number.c output.c path.c profile.c read.c showing.c source.c summary.c table.c text.c
  timeline.c
  unpack.c wire.c write.c profile_merge.c renaming.c timeline_merge.c)
ms_add_proto(ms_recording recording)
target_compile_definitions(ms_recording PRIVATE XXH_INLINE_ALL)
target_link_libraries(ms_recording PUBLIC PkgConfig::PROTOBUF_C PRIVATE ms_settings)
