-- Real code: luacheck's lexer, parser and analyses, checking some of its own modules.
-- Debian installs it for Lua 5.1 only, though it runs on any version.
package.path = package.path .. ";/usr/share/lua/5.1/?.lua;/usr/share/lua/5.1/?/init.lua"
local check = require "luacheck.check"

local MODULES = { "parser", "lexer", "filter", "format", "stages.linearize" }

local checksum = 0
for _ = 1, ... == "brief" and 1 or 3 do
  for _, name in ipairs(MODULES) do
    local file <close> = assert(io.open(assert(package.searchpath("luacheck." .. name,
      package.path))))
    local report = check(file:read("a"))
    checksum = checksum + #report.line_lengths
    for _, warning in ipairs(report.warnings) do
      checksum = checksum + warning.line + tonumber(warning.code)
    end
  end
end
print(checksum)
