-- Loading: compiles templates and reads saved data, so most functions run once and are collected.
-- Half of the chunks are the same few texts again, and half are new each time.
local PAGES = 6000

local TEMPLATE = [[
<h1>{{ title }}</h1><ul>
{% for index, item in ipairs(items) do %}
  <li class="{{ index % 2 == 0 and 'even' or 'odd' }}">{{ item.name }}
  {% if item.price > LIMIT then %}<b>{{ item.price }}</b>{% else %}{{ item.price }}{% end %}</li>
{% end %}</ul>
]]

local function translate(template)
  local code = { "local out = {}" }
  for text, kind, inside in (template .. "{%%}"):gmatch("(.-){([{%%])(.-)[%%}]}") do
    code[#code + 1] = ("out[#out + 1] = %q"):format(text)
    code[#code + 1] = kind == "{" and ("out[#out + 1] = tostring(%s)"):format(inside) or inside
  end
  code[#code + 1] = "return table.concat(out)"
  return table.concat(code, "\n")
end

local function saved_page(number)
  local items = {}
  for i = 1, 5 do
    items[i] = ("{ name = %q, price = %d }"):format("item " .. i, math.random(100))
  end
  return ("return { title = 'Page %d', items = { %s } }"):format(number, table.concat(items, ", "))
end

math.randomseed(8)
local with_globals, length = { __index = _G }, 0
for number = 1, PAGES do
  local page = assert(load(saved_page(number), "=page", "t", {}))()
  local code = translate((TEMPLATE:gsub("LIMIT", number % 10 * 10)))
  length = length + #assert(load(code, "=template", "t", setmetatable(page, with_globals)))()
end
print(length)
