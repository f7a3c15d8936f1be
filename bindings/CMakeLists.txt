add_library(ms_bindings OBJECT
  arguments.c compare.c counters.c coverage.c event.c module.c profiler.c snapshots.c spans.c
  timeline.c tracepoint.c usage.c)
target_link_libraries(ms_bindings PRIVATE ms_settings ms_lua_headers)
