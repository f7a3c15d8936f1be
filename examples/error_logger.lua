-- Logs every error where it is raised and where it is caught, even if the program then hides it.
--   moonscope-lua examples/error_logger.lua
local ms = require "moonscope"

ms.tracepoint("error", "catch", function(ev)
  local verb = ev.event == "error" and "raised" or "caught"
  print(("%s in %s, line %s: %s"):format(verb, ev.name, ev.line, ev.error))
end):enable()

---@param text string
---@return number
local function parse_port(text)
  return tonumber(text) or error("not a number: " .. text, 0)
end

---@param text string
---@return number
local function port_or_default(text)
  local parsed, port = pcall(parse_port, text)
  return parsed and port or 8080
end

print(port_or_default("eighty"))
