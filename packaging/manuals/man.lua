-- Writes a man page.

local escapes = { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq", ["`"] = "\\(ga", ["~"] = "\\(ti" }

local function escape(text) return (text:gsub(".", escapes):gsub("^%.", "\\&.")) end

local function bold(text) return "\\fB" .. escape(text) .. "\\fR" end

local function title_of(page) return (page.name:gsub(" ", "-")) end

local function spelling_of(option)
  local names = {}
  for index, name in ipairs(option.names) do names[index] = bold(name) end
  local value = option.value and " \\fI" .. escape(option.value) .. "\\fR" or ""
  return table.concat(names, ", ") .. value
end

local function description_of(page)
  local lines = { escape(page.purpose) .. "." }
  for _, line in ipairs(page.notes) do
    if line ~= "" then
      table.insert(lines, escape(line))
    elseif lines[#lines] ~= ".PP" then
      table.insert(lines, ".PP")
    end
  end
  if lines[#lines] == ".PP" then table.remove(lines) end
  return table.concat(lines, "\n")
end

local function each(list, separator, format)
  local texts = {}
  for index, item in ipairs(list) do texts[index] = format(item) end
  return table.concat(texts, separator)
end

local function link_to(page) return bold(title_of(page)) .. "(1)" end

---@param page Page
---@param related Page[]
---@param version string
---@return string
return function(page, related, version)
  local sections = {
    { "NAME", escape(title_of(page)) .. " \\- " .. escape(page.purpose:gsub("^.", string.lower)) },
    { "SYNOPSIS", bold(page.name) .. " " .. escape(page.operands) },
    { "DESCRIPTION", description_of(page) },
    { "COMMANDS", each(page.commands, "\n", function(command)
      return (".TP\n%s\n%s; see %s"):format(bold(command.word), escape(command.purpose),
        link_to(command))
    end) },
    { "OPTIONS", each(page.options, "\n", function(option)
      return (".TP\n%s\n%s"):format(spelling_of(option), escape(option.text))
    end) },
    { "EXAMPLES", ".EX\n" .. each(page.examples, "\n", escape) .. "\n.EE" },
    { "SEE ALSO", each(related, ",\n", link_to) },
  }
  return ('.TH %s 1 "" "%s" "Moonscope"\n.nh\n.ad l\n'):format(title_of(page):upper(), version)
    .. each(sections, "", function(section)
      return section[2] == "" and "" or (".SH %s\n%s\n"):format(section[1], section[2])
    end)
end
