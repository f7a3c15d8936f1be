add_library(ms_instrument OBJECT
  counters.c facts.c load.c memory.c meter.c snapshot.c source_text.c sources.c state.c thread.c
  usage.c whole_run.c)
target_link_libraries(ms_instrument PRIVATE ms_settings ms_lua_headers ms_recording)
# The other models of thread-local storage may call malloc, which a signal handler must not.
target_compile_options(ms_instrument PRIVATE -ftls-model=initial-exec)
