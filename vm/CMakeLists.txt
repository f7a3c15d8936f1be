include(LuaEdits)

add_library(ms_vm OBJECT
  c_names.c edges.c event.c lua_core.c names.c opcodes.c protos.c report.c sampling.c slots.c
  stage.c vm.c)
target_include_directories(ms_vm SYSTEM PRIVATE "${LUA_EDITED_DIR}")
target_link_libraries(ms_vm PRIVATE ms_settings lua_upstream_settings)
target_compile_definitions(ms_vm PRIVATE $<$<BOOL:${MOONSCOPE_SANITIZE}>:LUAI_ASSERT>)

target_compile_definitions(ms_vm PRIVATE $<$<NOT:$<BOOL:${MOONSCOPE_PROBES}>>:MS_WITHOUT_PROBES>)

# These keep each opcode's paths and dispatches apart, which is what lets the processor predict it.
set(gcc_options -fno-crossjumping -fno-gcse -fno-tree-sink -fno-tree-tail-merge)
# Lua's lexer, tables and string library are made of small functions, just over -O2's limit.
list(APPEND gcc_options --param=max-inline-insns-auto=60 --param=inline-unit-growth=100)
# Lua's API is visible and its internals mark themselves hidden.
set_source_files_properties(lua_core.c PROPERTIES COMPILE_OPTIONS
  "-fvisibility=default;-fno-semantic-interposition;-fno-plt;-fno-lto;$<$<C_COMPILER_ID:GNU>:${gcc_options}>")
