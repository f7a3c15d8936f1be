-- Each way of getting the installed tree gives one that works where it lands.
local lu = require "luaunit"
local fixture = require "package.fixture"
local shell = require "support.shell"

local run, scratch = fixture.run, fixture.scratch
local script = shell.write(scratch .. "/sum.lua", fixture.program)
local deb = scratch .. "/package.deb"

shell.write(scratch .. "/lua_host.c", shell.read("package/lua_host.c"))
run({ "sh", "-c", "cc lua_host.c -o stock-host $(pkg-config --cflags --libs lua5.4)" })

local function assert_works(prefix)
  local moonscope = prefix .. "/bin/moonscope"
  fixture.assert_counts(moonscope, script)
  fixture.assert_counts(moonscope, "--", "sh", "-c", "lua sum.lua")
  fixture.assert_counts(moonscope, "--", "lua5.4", script)
  fixture.assert_counts(moonscope, "--", "./stock-host", fixture.program)
  lu.assertEquals(run({ "find", prefix, "-xtype", "l", "-o", "-lname", "/*" }), "")
  lu.assertEquals(shell.run({ "grep", "-rlIF", scratch .. "/gone", prefix }).stdout, "")
  lu.assertNotStrContains(run({ "sh", "-c", "objdump -p bin/* lib/*.so", cwd = prefix }), "PATH")
end

local function files_in(folder)
  return fixture.words(run({ "find", folder, "!", "-type", "d", "-printf", "%P\n" }))
end

local tests = {}

function tests.test_a_moved_tree() assert_works(fixture.prefix) end

function tests.test_a_link_to_the_command()
  run({ "ln", "-s", shell.moonscope, "linked" })
  fixture.assert_counts("./linked", "--", "lua", script)
end

function tests.test_destdir()
  assert_works(scratch .. "/staged/opt/moonscope")
  lu.assertEquals(#files_in(scratch .. "/staged"), #files_in(fixture.prefix))
end

function tests.test_the_tarball()
  local folder = scratch .. "/un packed"
  run({ "mkdir", folder })
  run({ "tar", "-xf", "package.tar.gz", "--strip-components=1", "-C", folder })
  assert_works(folder)
  lu.assertItemsEquals(files_in(folder), files_in(fixture.prefix))
end

function tests.test_the_deb()
  run({ "dpkg-deb", "--raw-extract", deb, "deb" })
  assert_works(scratch .. "/deb/usr")
  local files = files_in(scratch .. "/deb")
  lu.assertTableContains(files, "usr/share/man/man1/moonscope.1.gz")
  lu.assertTableContains(files, "usr/share/zsh/vendor-completions/_moonscope")
  lu.assertStrContains(shell.read(scratch .. "/deb/DEBIAN/shlibs"), "libmoonscope 0 moonscope")
  for owner in run({ "dpkg-deb", "--contents", deb }):gmatch("%S+ (%S+)[^\n]*") do
    lu.assertEquals(owner, "root/root")
  end
end

function tests.test_the_deb_depends_on_the_packages_of_what_it_links()
  local owners = {}
  local headers = run({ "objdump", "-p", shell.moonscope, shell.moonscope_lua,
    fixture.prefix .. "/lib/libmoonscope.so" })
  for library in headers:gmatch("NEEDED +(%S+)") do
    owners[run({ "dpkg-query", "--search", "*-linux-*/" .. library }):match("[^:]+")] = true
  end
  local depends = {}
  for name in run({ "dpkg-deb", "--field", deb, "Depends" }):gmatch("([^%s,]+)[^,]*") do
    depends[name] = true
  end
  lu.assertTrue(depends.libc6)
  lu.assertEquals(depends, owners)
end

function tests.test_the_headers_have_a_folder_of_their_own()
  lu.assertItemsEquals(files_in(fixture.prefix .. "/include"), {
    "moonscope/moonscope.h", "moonscope/lua.h", "moonscope/luaconf.h", "moonscope/lauxlib.h",
    "moonscope/lualib.h", "moonscope/lua.hpp",
  })
end

function tests.test_the_annotations_and_the_licences()
  lu.assertEquals(shell.read(fixture.prefix .. "/share/moonscope/luals/moonscope.lua"),
    shell.read("../bindings/moonscope.lua"))
  local licences = shell.read(fixture.prefix .. "/share/doc/moonscope/copyright")
  lu.assertStrContains(licences, shell.read("../LICENSE"))
  lu.assertStrContains(licences, "Lua.org, PUC-Rio.\n\nPermission is hereby granted")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "trees", tests } }))
