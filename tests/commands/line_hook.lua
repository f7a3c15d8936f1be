-- Usage: LUA line_hook.lua hook|plain PROGRAM...
-- Runs the programs. With `hook`, prints the line hook's count for each "source:line" of them.
local is_hooked, own_source = arg[1] == "hook", debug.getinfo(1, "S").source
local create, wrap, hits = coroutine.create, coroutine.wrap, {}

local function count(_, line)
  local source = debug.getinfo(2, "S").source
  if source == own_source or not source:find("^@") then return end
  local place = source:sub(2) .. ":" .. line
  hits[place] = (hits[place] or 0) + 1
end

local function nothing() end

local function hook(thread)
  if is_hooked then debug.sethook(thread, count, "l") end
  return thread
end

local environment = setmetatable({ print = nothing, tick = nothing }, { __index = _G })
environment.coroutine = setmetatable({
  create = function(body) return hook(create(body)) end,
  wrap = function(body)
    local resume = wrap(body)
    hook(select(2, debug.getupvalue(resume, 1)))
    return resume
  end,
}, { __index = coroutine })

hook((coroutine.running()))
for i = 2, #arg do assert(loadfile(arg[i], "t", environment))() end
debug.sethook()
for place, total in pairs(hits) do print(place, total) end
