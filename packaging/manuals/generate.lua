-- Usage: generate.lua BIN FOLDER
-- Writes the manuals of the commands in BIN into FOLDER's man1, bash and zsh.
package.path = "./?.lua"
local bash = require "bash"
local help = require "help"
local man = require "man"
local zsh = require "zsh"

local bin, folder = ...
local version = help.output_of(bin, "moonscope --version"):match("[^\n]*")

local function write(name, text)
  local file = assert(io.open(folder .. "/" .. name, "w"))
  assert(file:write(text))
  assert(file:close())
end

local function write_man(page, related)
  write("man1/" .. page.name:gsub(" ", "-") .. ".1", man(page, related, version))
end

local command, interpreter = help.read(bin, "moonscope"), help.read(bin, "moonscope-lua")
for _, page in ipairs({ command, interpreter }) do
  write("bash/" .. page.name, bash(page))
  write("zsh/_" .. page.name, zsh(page))
end
for _, page in ipairs(command.commands) do write_man(page, { command }) end
write_man(interpreter, { command })
write_man(command, { interpreter })
