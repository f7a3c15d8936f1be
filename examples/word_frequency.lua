-- Prints the most common words of a file: this one, unless another is named.
--   moonscope count examples/word_frequency.lua README.md

---@class Tally
---@field counts table<string, integer>
local Tally = {}
Tally.__index = Tally

---@return Tally
function Tally.new()
  return setmetatable({ counts = {} }, Tally)
end

---@param word string
function Tally:add(word)
  self.counts[word] = (self.counts[word] or 0) + 1
end

---@return string[] words most common first
function Tally:ranking()
  local words, counts = {}, self.counts
  for word in pairs(counts) do words[#words + 1] = word end
  local function more_common(a, b)
    if counts[a] ~= counts[b] then return counts[a] > counts[b] end
    return a < b
  end
  table.sort(words, more_common)
  return words
end

local tally = Tally.new()
for line in io.lines(arg[1] or arg[0]) do
  for word in line:gmatch("%a+") do tally:add(word:lower()) end
end
local ranking = tally:ranking()
for rank = 1, math.min(3, #ranking) do print(ranking[rank], tally.counts[ranking[rank]]) end
