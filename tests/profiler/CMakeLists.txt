find_package(Threads REQUIRED)

foreach(name stacks time labels switch probes bpftrace)
  ms_lua_test(profiler-${name} ${name}_test.lua)
endforeach()
set_property(TEST profiler-bpftrace PROPERTY SKIP_RETURN_CODE 77)

add_library(test_profiler_fixture STATIC fixture.c ../tracepoints/fixture.c)
target_link_libraries(test_profiler_fixture
  PUBLIC libmoonscope Threads::Threads PRIVATE ms_settings PkgConfig::CHECK)
foreach(name api signals processes threads)
  ms_c_test(profiler-${name} ${name}_test.c test_profiler_fixture)
endforeach()
set_property(TEST profiler-signals profiler-threads PROPERTY LABELS threads)
