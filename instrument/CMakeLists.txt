add_library(ms_instrument OBJECT
  attention.c audience.c cleanup.c compare.c counters.c coverage.c delivery.c encoding.c event.c
  facts.c filter.c function_names.c heap.c labels.c libraries.c load.c locks.c memory.c
  message_copy.c meter.c overflow.c probes.c profile_run.c profile_snapshot.c profiler.c reentry.c
  run_file.c run_settings.c sampler.c silence.c sites.c snapshot.c source_text.c sources.c stacks.c
  state.c thread.c tracepoint.c usage.c whole_run.c
  timeline/api.c timeline/calls.c timeline/names.c timeline/reader.c timeline/snapshot.c
  timeline/spans.c timeline/switch.c timeline/ticks.c)
target_link_libraries(ms_instrument PRIVATE ms_settings ms_lua_headers ms_recording)
# The other models of thread-local storage may call malloc, which a signal handler must not.
target_compile_options(ms_instrument PRIVATE -ftls-model=initial-exec)
# Link-time optimisation does not see the symbols that its assembly defines.
set_source_files_properties(probes.c PROPERTIES COMPILE_OPTIONS -fno-lto)
