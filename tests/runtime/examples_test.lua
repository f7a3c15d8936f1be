-- Runs the programs in examples/.
local lu = require "luaunit"
local shell = require "support.shell"

local function output_of(command)
  local result = shell.run(command)
  lu.assertEquals({ result.stderr, result.status }, { "", 0 })
  return result.stdout
end

local function script(name, ...)
  return output_of({ shell.moonscope_lua, "../examples/" .. name, ... })
end

local function host(name) return output_of({ os.getenv("EXAMPLES") .. "/" .. name }) end

local tests = {}

function tests.test_word_frequency()
  local folder <close> = shell.scratch()
  lu.assertEquals(script("word_frequency.lua", shell.write(folder / "text", "b A b\nc a B d")),
    "b\t3\na\t2\nc\t1\n")
end

function tests.test_call_tracer()
  lu.assertEquals(script("call_tracer.lua"),
    "factorial(3)\n  factorial(2)\n    factorial(1)\n    => 1\n  => 2\n=> 6\n")
end

function tests.test_breakpoint()
  lu.assertEquals(script("breakpoint.lua"), "gcd, line 10: a = 12, b = 18\n"
    .. "gcd, line 10: a = 18, b = 12\ngcd, line 10: a = 12, b = 6\n6\n")
end

function tests.test_error_logger()
  lu.assertEquals(script("error_logger.lua"),
    "raised in parse_port, line 13: not a number: eighty\n"
    .. "caught in port_or_default, line 19: not a number: eighty\n8080\n")
end

-- VARARGPREP, four LOADI, FORPREP and RETURN, and 100 times ADD and FORLOOP.
function tests.test_embed()
  lu.assertStrMatches(host("embed"), "207 instructions\nADD +100\nFORLOOP +100\nLOADI +4\n.*")
end

function tests.test_embed_tracer()
  lu.assertEquals(host("embed_tracer"), "line 1\nline 2\ngc_begin\ngc_end\nline 3\n")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "examples", tests } }), true)
