-- What run.sh has left, and a program whose count is known.
local lu = require "luaunit"
local shell = require "support.shell"

local fixture = {}

fixture.scratch = os.getenv("SCRATCH")
fixture.prefix = fixture.scratch .. "/moved"

-- VARARGPREP, four LOADI, FORPREP and RETURN, and 100 times ADD and FORLOOP, as in embed.c.
fixture.program = "local sum = 0 for i = 1, 100 do sum = sum + i end"
fixture.instructions = 207

-- Runs a command outside the project. It must succeed.
function fixture.run(command)
  command.cwd = command.cwd or fixture.scratch
  local result = shell.run(command)
  lu.assertEquals(result.status, 0,
    table.concat(command, " ") .. "\n" .. result.stdout .. result.stderr)
  return result.stdout
end

function fixture.words(text, pattern)
  local words = {}
  for word in text:gmatch(pattern or "%S+") do words[#words + 1] = word end
  return words
end

-- `moonscope` must count the program once in what the remaining words run.
function fixture.assert_counts(moonscope, ...)
  local json = fixture.run({ moonscope, "count", "--format", "json", "-o", "-", ... })
  local report = require("dkjson").decode(json:match("{.*"))
  lu.assertEquals({ report.instructions, report.insn.ADD }, { fixture.instructions, 100 })
end

return fixture
