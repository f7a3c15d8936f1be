-- Penlight's lists, strings, lexer, templates and sequences.
local List = require "pl.List"
local lexer = require "pl.lexer"
local seq = require "pl.seq"
local stringx = require "pl.stringx"
local template = require "pl.template"

local squares = List.range(1, 30):map(function(n) return n * n % 17 end)
print(squares:filter(function(n) return n > 3 end):sort():reverse():slice(2, 9):join(","))
print(stringx.title("the quick brown fox"), stringx.center("x", 9, "*"))
print(stringx.split("a, b,, c", ","):map(stringx.strip):join("|"))
for kind, value in lexer.lua("for i = 1, 0x10 do print('a', i .. [[b]]) end -- done") do
  print(kind, value)
end
print((template.substitute("# for i = 1, 3 do\nrow $(i * n)\n# end\n", { n = 2 })))
print(seq.sum(seq.map(function(n) return n * 2 end, seq.range(1, 20))))
