-- Reads a command's --help.
local help = {}

---@class Option
---@field names string[] Such as "-o" and "--output".
---@field value string? What it takes, such as "FILE".
---@field text string
---@field choices string[]

---@class Page
---@field name string Such as "moonscope count".
---@field word string The last word of the name.
---@field operands string What follows the name in the usage.
---@field purpose string
---@field options Option[]
---@field notes string[] Lines.
---@field examples string[]
---@field commands Page[]

---@param word string
---@return string
function help.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@param folder string
---@param line string A command in the folder, and its arguments.
---@return string
function help.output_of(folder, line)
  local pipe = assert(io.popen(("LC_ALL=C %s/%s"):format(help.quote(folder), line)))
  local text = pipe:read("a")
  assert(pipe:close(), line .. " failed")
  return text
end

local function read_option(line)
  local spelling, text = line:match("^ +(.-)  +(.*)")
  local option = { names = {}, value = spelling:match("[ =]([^-].*)"), text = text }
  for name in spelling:gmatch("%f[^ \0]%-[%w-]+") do table.insert(option.names, name) end
  return option
end

-- The text gives them as "One of a, b, c" or as "...: a, b or c".
local function choices_of(option)
  local list = option.text:match("One of ([^;]*)") or option.text:match(": ([%l, ]+ or %l+)") or ""
  local choices = {}
  for word in list:gsub(" or ", ","):gmatch("[%w_-]+") do table.insert(choices, word) end
  return choices
end

---@param folder string
---@param name string
---@return Page
function help.read(folder, name)
  local operands, purpose, rest = help.output_of(folder, name .. " --help")
    :match("^Usage: " .. name:gsub("%p", "%%%0") .. " (.-)\n(.-)%.\n(.*)")
  assert(rest, name .. " --help must start with its usage and its purpose")
  local page = { name = name, word = name:match("%S+$"), operands = operands, purpose = purpose,
    options = {}, notes = {}, examples = {}, commands = {} }
  local section
  for line in rest:gmatch("(.-)\n") do
    local item = line:match("^ +(.*)")
    if not item then
      section = line:match("^(Commands):$") or line:match("^(Options):$")
        or line:match("^(Example)s?:$")
      if not section then table.insert(page.notes, line) end
    elseif section == "Commands" then
      table.insert(page.commands, help.read(folder, name .. " " .. item:match("%S+")))
    elseif section == "Example" then
      table.insert(page.examples, item)
    elseif line:find("^  %-") or line:find("^      %-%-") then
      section = "Options"
      table.insert(page.options, read_option(line))
    elseif section == "Options" then
      local option = page.options[#page.options]
      option.text = option.text .. " " .. item
    else
      table.insert(page.notes, line)
    end
  end
  for _, option in ipairs(page.options) do option.choices = choices_of(option) end
  return page
end

return help
