-- Coroutines: generators, and a scheduler of short tasks that talk over channels.
local function permutations(items)
  local function permute(n)
    if n <= 1 then return coroutine.yield(items) end
    for i = 1, n do
      items[n], items[i] = items[i], items[n]
      permute(n - 1)
      items[n], items[i] = items[i], items[n]
    end
  end
  return coroutine.wrap(function() permute(#items) end)
end

local ready = {}

local function spawn(task) ready[#ready + 1] = coroutine.create(task) end

local function run_tasks()
  while #ready > 0 do
    local batch = ready
    ready = {}
    for _, task in ipairs(batch) do
      assert(coroutine.resume(task))
      if coroutine.status(task) == "suspended" then ready[#ready + 1] = task end
    end
  end
end

local function send(channel, value)
  while channel.value do coroutine.yield() end
  channel.value = value
end

local function receive(channel)
  while not channel.value do coroutine.yield() end
  local value = channel.value
  channel.value = nil
  return value
end

local brief, checksum = ... == "brief", 0
for order in permutations({ 1, 2, 3, 4, 5, 6, 7, 8, not brief and 9 or nil }) do
  checksum = (checksum * 7 + order[1] * order[#order]) % 1000003
end

local MESSAGES = 25
for _ = 1, brief and 45 or 140 do
  for pair = 1, 100 do
    local channel = {}
    spawn(function()
      for message = 1, MESSAGES do send(channel, pair * message) end
    end)
    spawn(function()
      for _ = 1, MESSAGES do checksum = (receive(channel) + checksum * 7) % 1000003 end
    end)
  end
  run_tasks()
end
print(checksum)
