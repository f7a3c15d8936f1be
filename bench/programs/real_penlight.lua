-- Real code: Penlight's lists, sets, ordered maps, strings, lexer and pretty-printer.
local List = require "pl.List"
local OrderedMap = require "pl.OrderedMap"
local Set = require "pl.Set"
local lexer = require "pl.lexer"
local pretty = require "pl.pretty"
local stringx = require "pl.stringx"
local tablex = require "pl.tablex"

local TOWNS = { "tycho", "kepler", "plato", "clavius", "copernicus", "grimaldi" }

local function random_row(id)
  return (" %d , %s base , %d "):format(id, TOWNS[math.random(#TOWNS)], math.random(1000))
end

local function parse_row(row)
  local id, town, sales = table.unpack(stringx.split(row, ","):map(stringx.strip))
  return { id = tonumber(id), town = stringx.title(town), sales = tonumber(sales) }
end

local function summarise(records)
  local by_town = OrderedMap()
  for record in records:iter() do
    by_town:set(record.town, (by_town[record.town] or 0) + record.sales)
  end
  local large = Set(records:filter(function(record) return record.sales > 500 end)
    :map(function(record) return record.id end))
  return by_town:values():reduce("+") + Set.len(large * Set(List.range(1, #records, 2)))
end

math.randomseed(10)
local checksum = 0
for _ = 1, 60 do
  local records = List.range(1, 60):map(random_row):map(parse_row)
  local text = pretty.write(setmetatable(tablex.deepcopy(records), nil))
  assert(tablex.deepcompare(records, assert(pretty.read(text)), true))
  for kind in lexer.lua(text) do checksum = checksum + #kind end
  checksum = checksum + summarise(records)
end
print(checksum)
