find_package(Threads REQUIRED)

foreach(name endings calls model keeping contents example)
  ms_lua_test(timeline-${name} ${name}_test.lua)
endforeach()

ms_c_test(timeline-host host_test.c libmoonscope)
target_sources(test-timeline-host PRIVATE ../tracepoints/fixture.c)

ms_c_test(timeline-threads threads_test.c libmoonscope Threads::Threads)
set_property(TEST timeline-threads PROPERTY LABELS threads)
