find_package(Threads REQUIRED)

# ms_fault_test(NAME [FUNCTION...]): a C test with the runtime linked in, and its calls of each
# FUNCTION sent to __wrap_FUNCTION.
function(ms_fault_test name)
  ms_c_test(faults-${name} ${name}_test.c ms_runtime Threads::Threads)
  add_dependencies(test-faults-${name} ms_vm ms_instrument ms_bindings)
  target_sources(test-faults-${name} PRIVATE ../tracepoints/fixture.c)
  target_include_directories(test-faults-${name} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  list(TRANSFORM ARGN PREPEND "LINKER:--wrap=")
  target_link_options(test-faults-${name} PRIVATE ${ARGN})
  set_property(TEST faults-${name} PROPERTY WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests")
endfunction()

ms_fault_test(allocation
  malloc calloc realloc aligned_alloc strdup getcwd fopen open_memstream free)
target_sources(test-faults-allocation PRIVATE failing_heap.c)

ms_fault_test(kill write fdatasync renameat)
target_link_libraries(test-faults-kill PRIVATE test_sample)

ms_fault_test(threads)
set_property(TEST faults-threads PROPERTY LABELS threads)

# A sanitizer or an emulator reserves more addresses than any cap would allow.
ms_c_test(faults-limits limits_test.c test_sample)
add_dependencies(test-faults-limits moonscope)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
target_compile_definitions(test-faults-limits PRIVATE MOONSCOPE="$<TARGET_FILE:moonscope>"
  "EMULATOR=\"${emulator}\""
  "CAP_MEMORY=\"$<IF:$<OR:$<BOOL:${MOONSCOPE_SANITIZE}>,$<BOOL:${emulator}>>,true,ulimit -v 262144>\"")

foreach(name full_disk recordings)
  ms_lua_test(faults-${name} ${name}_test.lua)
endforeach()
ms_lua_test(faults-random random_test.lua LUA_INIT=@faults/switch_everything.lua)
ms_lua_test(faults-soak soak.lua)
