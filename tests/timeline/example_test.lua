-- examples/slow_request.lua.
local lu = require "luaunit"
local traces = require "timeline.traces"

local tests = {}

-- A busy machine can hold another request up for longer, so the slow one need not be printed.
function tests.test_the_slow_request_is_kept()
  local lines = {}
  local environment = setmetatable({}, { __index = _G })
  function environment.print(line) lines[#lines + 1] = line end
  assert(loadfile("../examples/slow_request.lua", "t", environment))()

  local trace, n_kept, slow, slowest = traces.finish(), 0, nil, { duration = 0 }
  for _, span in ipairs(traces.pick(trace)) do
    if span.name == "request" then n_kept = n_kept + 1 end
    if span.tags.user == "newcomer" then slow = span end
    if span.duration > slowest.duration then slowest = span end
  end
  lu.assertEquals(slow.tags.id, 13000)
  lu.assertEquals(traces.outline(trace, function(span) return span.track == slow.track end),
    "request(look up user(database) render)")
  lu.assertTrue(n_kept < 5000, n_kept) -- About 200 on a quiet machine.
  lu.assertStrMatches(table.concat(lines, "\n"),
    ("20000 requests: [^\n]*\n%d kept[^\n]*\nrequest +[%%d.]+ ms  id=%d .*\n  render .*")
      :format(n_kept, slowest.tags.id))
end

traces.run("example", tests)
