foreach(name switching stock balance events filters callbacks neighbours input)
  ms_lua_test(tracepoints-${name} ${name}_test.lua)
endforeach()

foreach(name api host memory)
  ms_c_test(tracepoints-${name} ${name}_test.c libmoonscope)
  target_sources(test-tracepoints-${name} PRIVATE fixture.c)
endforeach()
