-- The bound on distinct chunks.
local lu = require "luaunit"
local shell = require "support.shell"
local json = require "cjson"

local BOUND, EXTRA = 200000, 1000

local tests = {}

function tests.test_totals_stay_exact_past_the_bound()
  local folder <close> = shell.scratch()
  local script = shell.write(folder / "loads.lua", [[
    local ms = require "moonscope"
    local function run(first, last)
      for n = first, last do load("return 7 --" .. n)() end
    end
    local usage = ms.count(function()
      run(1, ]] .. BOUND .. [[)
      local extra = ms.count(run, -]] .. EXTRA .. [[, -1)
      print(require("cjson").encode({ extra.insn.VARARGPREP, extra.bigram.LOADI.RETURN,
        extra.operand.LOADI.Bx["(other)"], extra.register[0].set, extra.functions[2] }))
      os.exit(0)
    end)
    error(usage)]])
  local figures = json.decode(shell.run({ shell.moonscope_lua, script }).stdout)
  -- Each chunk is VARARGPREP, LOADI R0 7 and RETURN. `run` keeps its parameter in R0.
  lu.assertEquals({ table.unpack(figures, 1, 4) }, { EXTRA, EXTRA, EXTRA, EXTRA })
  lu.assertEquals({ figures[5].name, figures[5].calls, figures[5].instructions },
    { "(chunks past the limit)", EXTRA, 3 * EXTRA })
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "limits", tests } }), true)
