local dir = require "pl.dir"

--- A new folder, removed when its variable is closed.
---@return { path: string }
return function()
  local pipe <close> = assert(io.popen("mktemp -d"))
  local path = assert(pipe:read("l"), "cannot make a temporary folder")
  return setmetatable({ path = path }, { __close = function() dir.rmtree(path) end })
end
