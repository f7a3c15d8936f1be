# The tests that need a browser are the stage "page" of scripts/check.sh.
ms_lua_test(page-data data_test.lua)
