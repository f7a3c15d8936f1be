add_library(ms_instrument OBJECT
  audience.c c_names.c compare.c counters.c coverage.c delivery.c event.c facts.c filter.c libraries.c load.c memory.c
  meter.c silence.c sites.c snapshot.c source_text.c sources.c state.c thread.c tracepoint.c
  usage.c whole_run.c)
target_link_libraries(ms_instrument PRIVATE ms_settings ms_lua_headers ms_recording)
# The other models of thread-local storage may call malloc, which a signal handler must not.
target_compile_options(ms_instrument PRIVATE -ftls-model=initial-exec)
