-- Real code: argparse building a command line's parser, parsing with it, and writing its help.
local argparse = require "argparse"

local function new_parser()
  local parser = argparse("rocks", "Installs and removes packages."):command_target("command")
  parser:flag("-v --verbose", "Say more."):count("*")
  parser:option("-j --jobs", "How many builds to run at once.", "1", tonumber)
  local install = parser:command("install i", "Install packages.")
  install:argument("packages", "Their names."):args("+")
  install:option("-I --include", "Where else to look."):count("*")
  install:mutex(install:flag("--local", "For this user."), install:flag("--global", "For all."))
  parser:command("remove", "Remove a package."):argument("package", "Its name.")
  return parser
end

local checksum = 0
for round = 1, 1150 do
  local parser = new_parser()
  local options = parser:parse({
    "-vv", "--jobs=" .. round, "install", "-I", "here", "-Ithere", "--local", "moon", "tide",
  })
  local _, complaint = parser:pparse({ "remove", "--verbos", "moon" })
  checksum = checksum + options.jobs + options.verbose + #options.packages + #complaint
    + #parser:get_help()
end
print(checksum)
