foreach(topic counts endings bad_input text overhead)
  ms_lua_test(commands-${topic} ${topic}_test.lua)
endforeach()
