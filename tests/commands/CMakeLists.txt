foreach(topic counts endings bad_input text)
  ms_lua_test(commands-${topic} ${topic}_test.lua)
endforeach()
