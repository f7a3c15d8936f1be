pkg_check_modules(READLINE REQUIRED IMPORTED_TARGET readline)

foreach(file lua.c lprefix.h)
  configure_file("${LUA_SOURCE_DIR}/${file}" upstream/${file} COPYONLY)
endforeach()

add_executable(moonscope-lua about.c main.c repeatable_heap.c signals.c state.c)
target_include_directories(moonscope-lua SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/upstream")
target_compile_definitions(moonscope-lua PRIVATE LUA_USE_READLINE)
target_link_libraries(moonscope-lua PRIVATE ms_settings ms_runtime PkgConfig::READLINE)
add_dependencies(moonscope-lua ms_vm ms_instrument ms_bindings)
# C modules take Lua's API from the executable.
set_target_properties(moonscope-lua PROPERTIES ENABLE_EXPORTS ON)
target_link_options(moonscope-lua PRIVATE
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/include/moonscope.map")

# The sanitizers bring an allocator of their own.
if(NOT MOONSCOPE_SANITIZE)
  pkg_check_modules(JEMALLOC REQUIRED IMPORTED_TARGET jemalloc)
  target_compile_definitions(moonscope-lua PRIVATE MS_JEMALLOC)
  target_link_libraries(moonscope-lua PRIVATE PkgConfig::JEMALLOC)
endif()
