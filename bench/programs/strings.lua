-- Strings and patterns: writes a web server's log, parses it, and summarises it.
local LINES = 54000
local METHODS = { "GET", "GET", "GET", "POST", "DELETE" }
local WORDS = { "moon", "crater", "orbit", "tide", "full%20moon", "eclipse", "a%26b", "phase" }

local function pick(list) return list[math.random(#list)] end

local function log_line(second)
  return ('user%d [%02d:%02d:%02d] "%s /%s/%s?q=%s&page=%d" %d'):format(
    math.random(500), second // 3600 % 24, second // 60 % 60, second % 60, pick(METHODS),
    pick(WORDS), pick(WORDS), pick(WORDS), math.random(20), math.random(50000))
end

local function unescape(text)
  return (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

local function hash(text, seed)
  for i = 1, #text do seed = (seed * 33 + text:byte(i)) & 0xFFFFFF end
  return seed
end

math.randomseed(5)
local lines = {}
for second = 1, LINES do lines[second] = log_line(second) end

local bytes_by_page, checksum = {}, 0
for line in table.concat(lines, "\n"):gmatch("[^\n]+") do
  local user, method, path, query, size = line:match('^(%w+) %b[] "(%u+) ([^?]+)%?(.-)" (%d+)$')
  local page = method:lower() .. " " .. unescape(path)
  bytes_by_page[page] = (bytes_by_page[page] or 0) + tonumber(size)
  for key, value in query:gmatch("([^&=]+)=([^&]*)") do
    if key == "q" then checksum = hash(user:sub(5) .. unescape(value):upper(), checksum) end
  end
end
for page, bytes in pairs(bytes_by_page) do checksum = checksum + hash(page, bytes) end
print(checksum)
