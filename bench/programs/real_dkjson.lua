-- Real code: dkjson's own encoder and decoder, which are pure Lua.
package.preload.lpeg = function() error("this program measures dkjson without LPeg") end
local json = require "dkjson"

math.randomseed(9)
local orders = {}
for id = 1, 500 do
  local lines = {}
  for i = 1, math.random(6) do
    lines[i] = { sku = "A-" .. math.random(9999), count = i, price = math.random(4000) / 4 }
  end
  orders[id] = {
    id = id, paid = id % 3 == 0, lines = lines, tags = { "web", "gift" },
    customer = { name = "Zoë " .. id, note = 'Ring "twice"\n\tthen wait' },
  }
end

local checksum = 0
for round = 1, ... == "brief" and 2 or 6 do
  local text = json.encode(orders, { indent = round % 2 == 0 })
  orders = assert(json.decode(text))
  checksum = checksum + #text + orders[round].lines[1].price
end
print(checksum)
