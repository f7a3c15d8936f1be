-- Work that runs after the script's last line, as the state closes.
local _ <close> = setmetatable({}, { __close = function() print("closed") end })
local survivor = setmetatable({}, { __gc = function() for i = 1, 3 do print(i) end end })
package.loaded.survivor = survivor
if ... == "exit" then os.exit(3, true) end
if ... == "abrupt" then os.exit(4) end
if ... == "error" then error("uncaught") end
