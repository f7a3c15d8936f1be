-- A server with a coroutine for each request, of which one in 20,000 is slow. The timeline stays on
-- throughout, and keeps only the slowest 1% with all that they contain.
--   moonscope-lua examples/slow_request.lua
local ms = require "moonscope"

local REQUESTS, CLIENTS, UNLUCKY_ID, DATABASE_ROUND_TRIPS = 20000, 8, 13000, 5000
local cache = { regular = "A. Regular" }

---@param user string
---@return string
local function query_database(user)
  local _ <close> = ms.span("database")
  for _ = 1, DATABASE_ROUND_TRIPS do coroutine.yield() end
  return user:upper()
end

---@param user string
---@return string
local function look_up(user)
  local _ <close> = ms.span("look up user")
  coroutine.yield() -- Waits for the cache.
  return cache[user] or query_database(user)
end

---@param name string
---@return string
local function render(name)
  local _ <close> = ms.span("render")
  return ("<h1>Hello, %s</h1>"):format(name)
end

---@param id integer
---@return string
local function handle(id)
  local user = id == UNLUCKY_ID and "newcomer" or "regular"
  local request <close> = ms.span("request")
  request:tag("id", id):tag("user", user)
  return render(look_up(user))
end

local function serve()
  local ready, next_id = {}, 1
  repeat
    while #ready < CLIENTS and next_id <= REQUESTS do
      local co = coroutine.create(handle)
      assert(coroutine.resume(co, next_id))
      ready[#ready + 1], next_id = co, next_id + 1
    end
    local co = table.remove(ready, 1)
    assert(coroutine.resume(co))
    if coroutine.status(co) == "suspended" then ready[#ready + 1] = co end
  until #ready == 0 and next_id > REQUESTS
end

---@param seconds number
---@return string
local function milliseconds(seconds) return ("%.3f ms"):format(seconds * 1000) end

--- Spans come in the order of a tree, so a request's are those up to the next of depth 0.
---@param spans moonscope.SpanRow[]
---@return moonscope.SpanRow[][] slowest first
local function requests_in(spans)
  local requests = {}
  for _, span in ipairs(spans) do
    if span.depth == 0 then requests[#requests + 1] = {} end
    table.insert(requests[#requests], span)
  end
  table.sort(requests, function(a, b) return a[1].duration > b[1].duration end)
  return requests
end

---@param request moonscope.SpanRow[]
local function print_tree(request)
  for _, span in ipairs(request) do
    local tags = span.tags.id and ("  id=%d user=%s"):format(span.tags.id, span.tags.user) or ""
    print(("%-16s%12s%s"):format(("  "):rep(span.depth) .. span.name, milliseconds(span.duration),
      tags))
  end
end

ms.timeline.start({ keep = "p99" })
serve()
local trace = ms.timeline.snapshot()

for _, row in ipairs(trace.latencies) do
  if row.name == "request" then
    print(("%d requests: p50 %s, p99 %s, max %s")
      :format(row.count, milliseconds(row.p50), milliseconds(row.p99), milliseconds(row.max)))
  end
end
local requests = requests_in(trace.spans)
print(("%d kept, of which the slowest is:"):format(#requests))
print_tree(requests[1])
