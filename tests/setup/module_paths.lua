-- Whichever source it was built from, moonscope-lua finds the modules that Debian's lua5.4 does.
local lu = require "luaunit"
local shell = require "support.shell"

if not io.open("/etc/debian_version") then
  print("Skipped: this machine is not like Debian.")
  os.exit(77)
end

local function assert_same_as_stock(code)
  local stock = shell.run({ shell.stock_lua, "-E", "-e", code })
  lu.assertEquals(stock.status, 0, stock.stderr)
  lu.assertEquals(shell.run({ shell.moonscope_lua, "-E", "-e", code }), stock)
end

local tests = {}

function tests.test_default_paths()
  assert_same_as_stock("print(package.path, package.cpath)")
end

function tests.test_c_modules_load_and_work()
  assert_same_as_stock([[
    print(require("lpeg").P("moon"):match("moonscope"))
    print(require("cjson").encode({ 1, "two" }))
    print(require("lfs").attributes("/", "mode"))
  ]])
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "module_paths", tests } }))
