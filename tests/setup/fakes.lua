-- Stand-ins for system programs, so that no test installs or downloads anything.
local shell = require "support.shell"

local fakes = {}

-- Writes each name's sh code as a program in `scratch`/bin, and returns that folder.
-- Each program first adds its command line to the log.
function fakes.programs(scratch, programs)
  local bin = scratch / "bin"
  shell.run({ "mkdir", "-p", bin })
  local log = shell.quote(shell.write(scratch / "log", ""))
  for name, code in pairs(programs) do
    shell.write(bin .. "/" .. name, ('#!/bin/sh\necho "%s $*" >>%s\n%s\n'):format(name, log, code))
    shell.run({ "chmod", "+x", bin .. "/" .. name })
  end
  return bin
end

-- The command lines that the fake program `name` has been run with.
function fakes.calls(scratch, name)
  local calls = {}
  for line in io.lines(scratch / "log") do
    if line:match("^%S+") == name then calls[#calls + 1] = line end
  end
  return calls
end

return fakes
