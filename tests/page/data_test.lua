-- The page as a file: every command writes one, and the program's text stays inside its data.
local cjson = require "cjson"
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local tests = {}
local SHOWN = "</script><!--<script><img src=x onerror=alert(1)>\1\27\\xFF"

local function holds_text(value)
  if type(value) == "string" then return value:find(SHOWN, 1, true) ~= nil end
  for _, inner in pairs(type(value) == "table" and value or {}) do
    if holds_text(inner) then return true end
  end
  return false
end

-- Returns the page's parts by id. Nothing but parts, with no "<" in them, may follow the shell.
local function page(w, command, ...)
  w:write("hostile.lua", shell.read("page/hostile.lua"))
  local run = w:moonscope(command, "-o", "x.html", ...)
  lu.assertEquals(run.status, 0, run.stderr)
  local html, parts = w:read("x.html"), {}
  lu.assertNotNil(utf8.len(html))
  lu.assertNil(html:find("[\0-\8\11-\31]"))
  local rest = html:match("</main>\n(.*)")
    :gsub('<script type="application/json" id="([%w-]+)">([^<]*)</script>\n', function(id, json)
      parts[id] = cjson.decode(json)
      return ""
    end)
  lu.assertEquals(rest, "")
  return parts
end

for command, options in pairs({ count = {}, cover = { "--include=*" }, trace = {},
  profile = { "--mode=alloc" } }) do
  tests["test_" .. command .. "_and_report_keep_text_inside_the_data"] = function()
    local w <close> = workspace()
    table.insert(options, "hostile.lua")
    lu.assertTrue(holds_text(page(w, command, "--save=x.mscope", table.unpack(options)).index))
    lu.assertNotNil(page(w, "report", "x.mscope").index.lua)
  end
end

function tests.test_diff_has_both_sides()
  local w <close> = workspace()
  page(w, "count", "--save=old.mscope", "hostile.lua", "10")
  page(w, "count", "--save=new.mscope", "hostile.lua", "20")
  local parts = page(w, "diff", "old.mscope", "new.mscope")
  for side, limit in pairs({ old = 10, new = 20 }) do
    local source = parts[("file-%d"):format(parts.index.diff.sides[1][side].file)]
    lu.assertStrContains(source.lines[2], ("for i = 1, %d do"):format(limit))
    lu.assertTrue(holds_text(source.lines))
  end
end

function tests.test_overhead_has_its_rounds()
  local w <close> = workspace()
  lu.assertEquals(page(w, "overhead", "--rounds=2", "hostile.lua", "10").index.rounds, 2)
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "page", tests } }))
