-- dkjson. Objects have one key each, so that the order of `pairs` cannot matter.
local json = require "dkjson"

local records = {}
for i = 1, 40 do
  local name = 'caf\u{e9} "' .. i .. '"\n'
  records[i] = { { id = i }, { name = name }, { i / 8, i % 2 == 0, json.null } }
end
local text = json.encode(records, { indent = true })
print(#text, json.encode((json.decode(text, 1, json.null))))
print(json.decode('["\\ud83d\\ude00", /* comment */ 1e3]')[1])
print(json.decode('{"cut": [1, 2'))
print(pcall(json.encode, { print }))
