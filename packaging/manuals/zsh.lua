-- Writes the completion for zsh.
local quote = require("help").quote

local with_commands = [=[
if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
  local -a commands=(%s)
  _describe command commands
  return
fi
local dashes=${words[(i)--]}
if ((dashes < CURRENT)); then
  shift dashes words && ((CURRENT -= dashes))
  _normal
  return
fi
((CURRENT == 2)) || { shift words && ((CURRENT--)) }
case $words[1] in
%s
  *) %s ;;
esac
]=]

local function action_of(option)
  if #option.choices > 0 then return "(" .. table.concat(option.choices, " ") .. ")" end
  return (option.value == "FILE" or option.value == "GLOB") and "_files" or " "
end

local function arguments_of(page)
  local words = { "_arguments" }
  for _, option in ipairs(page.options) do
    local text = "[" .. option.text:gsub("[][\\]", "\\%0") .. "]"
    for _, name in ipairs(option.names) do
      local spec = "*" .. name .. text
      if option.value then
        spec = ("*%s%s%s:%s:%s"):format(name, name:find("^%-%-") and "=" or "+", text,
          option.value:gsub(":", "\\:"), action_of(option))
      end
      table.insert(words, quote(spec))
    end
  end
  return table.concat(words, " \\\n    ") .. " \\\n    '*:file:_files'"
end

---@param page Page
---@return string
return function(page)
  local heading = "#compdef " .. page.name .. "\n"
  if #page.commands == 0 then return heading .. arguments_of(page) .. "\n" end
  local purposes, cases = {}, {}
  for index, command in ipairs(page.commands) do
    purposes[index] = quote(command.word .. ":" .. command.purpose)
    cases[index] = ("  %s) %s ;;"):format(command.word, arguments_of(command))
  end
  return heading .. with_commands:format(table.concat(purposes, "\n    "),
    table.concat(cases, "\n"), arguments_of(page))
end
