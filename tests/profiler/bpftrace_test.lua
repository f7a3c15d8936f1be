-- Runs examples/bpftrace/ against the interpreter. Skipped where bpftrace cannot attach.
local lu = require "luaunit"
local profiling = require "profiler.profiling"
local shell = require "support.shell"

local SKIPPED = 77

local function bpftrace(script, ...)
  local folder <close> = shell.scratch()
  shell.write(folder / "subject.lua", script)
  return shell.run({ cwd = folder.path, env = { ASAN_OPTIONS = "detect_leaks=0" },
    "bpftrace", "-c", shell.moonscope_lua .. " subject.lua", ... })
end

-- This uses no probe of ours, so that a broken one is never taken for the kernel's refusal.
-- A uprobe fires in every process that runs the file, and other tests do.
local trial = bpftrace("", "-e",
  ("uprobe:%s:lua_close /pid == cpid/ { @closed = count(); }"):format(shell.moonscope_lua))
if not trial.stdout:find("@closed: 1", 1, true) then
  io.stderr:write("bpftrace cannot attach here: ", trial.stderr)
  os.exit(SKIPPED, true)
end

local function example(name, script, ...)
  local path = require "pl.path".abspath("../examples/bpftrace/" .. name)
  local result = bpftrace(script, path, shell.moonscope_lua, ...)
  lu.assertEquals(result.status, 0, result.stderr)
  return result.stdout
end

-- Returns a histogram's count, and the lower bound of its highest bucket.
local function histogram(output, name)
  local count, highest = 0, nil
  local rows = output:match("@" .. name .. ":%s*\n(.-\n)\n") or lu.fail(output)
  for low, unit, hits in rows:gmatch("%[(%d+)([KM]?)[^\n]-(%d+) |") do
    count, highest = count + hits, low * (({ K = 1 << 10, M = 1 << 20 })[unit] or 1)
  end
  return count, highest
end

local tests = {}

function tests.test_calls()
  local output = example("calls.bt", [[
    local function leaf() end
    local function branch() leaf() leaf() end
    for _ = 1, 21 do branch() end
  ]])
  lu.assertStrContains(output, "@calls[subject.lua, leaf, 1]: 42\n")
  lu.assertStrContains(output, "@calls[subject.lua, branch, 2]: 21\n")
end

function tests.test_latency_with_recursion_and_errors()
  local count, highest = histogram(example("latency.bt", [[
    local function pause() os.execute("sleep 0.02") end
    local function handle(depth, last)
      if depth > 0 then handle(depth - 1, last) else last() end
    end
    handle(2, pause)
    pcall(handle, 1, error)
  ]], "handle"), "microseconds")
  lu.assertEquals(count, 5)
  lu.assertTrue(highest >= 16 << 10)
end

function tests.test_gc_pauses()
  local output = example("gc_pauses.bt", [[
    collectgarbage("stop")
    for _ = 1, 50000 do local _ = {} end
    for _ = 1, 7 do collectgarbage() end
  ]])
  lu.assertAlmostEquals(histogram(output, "microseconds"), 10, 3) -- Start-up may add a few.
  lu.assertTrue(tonumber(output:match("@bytes_freed: (%d+)")) >= 1 << 20)
end

profiling.run_tests("bpftrace", tests)
