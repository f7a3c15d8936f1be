-- A scratch folder to run `moonscope` in. Closing it checks that no temporary file was left.
local cjson = require "cjson"
local lu = require "luaunit"
local shell = require "support.shell"

local Workspace = {}
Workspace.__index = Workspace

function Workspace:path(name) return self.folder / name end
function Workspace:read(name) return shell.read(self:path(name)) end
function Workspace:json(name) return cjson.decode(self:read(name)) end
function Workspace:has(name) return shell.run({ "test", "-e", self:path(name) }).status == 0 end

function Workspace:write(name, text)
  local folder = name:match("^(.*)/")
  if folder then shell.run({ "mkdir", "-p", self:path(folder) }) end
  return shell.write(self:path(name), text)
end

-- Runs a list of words, with every signal at its default and no display setting inherited.
function Workspace:run(words)
  return shell.run({
    cwd = self.folder.path,
    "env", "--default-signal", "-u", "COLUMNS", "-u", "NO_COLOR", "TERM=xterm", "LC_ALL=C.UTF-8",
    "TMPDIR=" .. self.temporary.path, "MOONSCOPE=" .. shell.moonscope, table.unpack(words),
  })
end

function Workspace:moonscope(...) return self:run({ shell.moonscope, ... }) end

-- Runs a line of sh, in which $MOONSCOPE is the command.
function Workspace:sh(line) return self:run({ "sh", "-c", line }) end

-- The words that run a line of sh on a terminal. Its stdout and stderr both come back as stdout.
function Workspace.on_terminal(line)
  return "SHELL=/bin/sh script -qec " .. shell.quote(line) .. " /dev/null"
end

-- Returns the JSON report and the run.
function Workspace:count(...)
  os.remove(self:path("counts.json"))
  local run = self:moonscope("count", "-o", "counts.json", ...)
  return self:json("counts.json"), run
end

-- Runs `cover` or `report`. Returns the JSON report's coverage and the run. Its files can also be
-- found by name, and `names` lists those.
function Workspace:coverage(command, ...)
  os.remove(self:path("coverage.json"))
  local run = self:moonscope(command, "-o", "coverage.json", ...)
  lu.assertTrue(self:has("coverage.json"), run.stderr)
  local coverage = self:json("coverage.json").coverage
  coverage.names = {}
  for i, file in ipairs(coverage.files) do
    coverage.names[i], coverage[file.source] = file.source, file
  end
  return coverage, run
end

function Workspace:__close(failure)
  local _ <close> = self.folder
  local _ <close> = self.temporary
  if failure then return end
  lu.assertEquals(shell.run({ "ls", "-A", self.temporary.path }).stdout, "")
  lu.assertEquals(shell.run({ "find", self.folder.path, "-name", ".moonscope*" }).stdout, "")
end

-- The calls of each function in a report, by name.
function Workspace.calls(report)
  local calls = {}
  for _, row in ipairs(report.functions) do calls[row.name] = (calls[row.name] or 0) + row.calls end
  return calls
end

return function()
  return setmetatable({ folder = shell.scratch(), temporary = shell.scratch() }, Workspace)
end
