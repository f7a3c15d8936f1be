find_package(Threads REQUIRED)

ms_c_test(host host_test.c libmoonscope Threads::Threads)
ms_lua_test(counters counters_test.lua)
ms_lua_test(names names_test.lua)
ms_lua_test(interpreter interpreter_test.lua)
ms_lua_test(examples examples_test.lua "EXAMPLES=${PROJECT_BINARY_DIR}/examples")
ms_lua_test(coverage coverage_test.lua)
ms_lua_test(limits limits_test.lua)
