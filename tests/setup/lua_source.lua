-- cmake/LuaSource.cmake, with made-up releases, a fake apt and a mirror in a local folder.
local lu = require "luaunit"
local shell = require "support.shell"
local fakes = require "setup.fakes"

local scratch

local function make_source(release)
  local folder = scratch / ("lua-" .. release)
  shell.run({ "mkdir", "-p", folder .. "/src" })
  shell.write(folder .. "/src/lvm.c", "")
  shell.write(folder .. "/src/luaconf.h", "")
  shell.write(folder .. "/src/lua.h", ([[
#define LUA_VERSION_MAJOR "%s"
#define LUA_VERSION_MINOR "%s"
#define LUA_VERSION_RELEASE "%s"
#define LUA_VERSION_RELEASE_NUM (LUA_VERSION_NUM * 100 + 0)
]]):format(release:match("(%d+)%.(%d+)%.(%d+)")))
  return folder
end

-- Puts a release on the mirror. Returns its path, and the option that trusts its checksum.
local function make_tarball(release)
  local path = make_source(release) .. ".tar.gz"
  shell.run({ "tar", "czf", path, "lua-" .. release, cwd = scratch.path })
  return path, "-DMOONSCOPE_LUA_SHA256=" .. shell.run({ "sha256sum", path }).stdout:match("%x+")
end

-- `on_source` is the sh code for `apt-get source`.
local function fake_apt(on_source)
  fakes.programs(scratch, { ["apt-get"] = ([[
case "$*" in
  indextargets*) echo file:/archive/ stable main ;;
  *" source "*) %s ;;
esac]]):format(on_source) })
end

local function apt_has(release)
  fake_apt(("cp -r %s lua5.4-%s"):format(shell.quote(make_source(release)), release))
end

local function configure(...)
  return shell.run({
    env = { PATH = scratch / "bin:" .. os.getenv("PATH") },
    "cmake", "-S", "setup/project", "-B", scratch / "a [build]",
    "-DMOONSCOPE_LUA_MIRROR=file://" .. scratch.path, ...
  })
end

-- Returns LUA_SOURCE_DIR.
local function assert_gives(release, ...)
  local result = configure(...)
  lu.assertEquals(result.status, 0, result.stderr)
  local found, folder = shell.read(scratch / "a [build]/result"):match("(.*)\n(.*)")
  lu.assertEquals(found, release)
  lu.assertEquals(shell.read(folder .. "/lua.h"),
    shell.read(scratch / ("lua-" .. release .. "/src/lua.h")))
  return folder
end

local function assert_refused(message, ...)
  local result = configure(...)
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.stderr, message)
end

local tests = {}

function tests.setUp()
  scratch = shell.scratch()
  fake_apt("exit 100")
end

function tests.tearDown()
  local _ <close> = scratch
end

function tests.test_a_folder_is_used_in_place_and_left_alone()
  local folder = make_source("5.4.6")
  local before = shell.run({ "ls", "-lR", "--full-time", folder })
  lu.assertEquals(assert_gives("5.4.6", "-DMOONSCOPE_LUA_SOURCE=" .. folder), folder .. "/src")
  assert_gives("5.4.6", "-DMOONSCOPE_LUA_SOURCE=" .. folder .. "/src/")
  lu.assertEquals(shell.run({ "ls", "-lR", "--full-time", folder }), before)
  lu.assertEquals(fakes.calls(scratch, "apt-get"), {})
end

function tests.test_a_changed_tarball_is_unpacked_again()
  for _, release in ipairs({ "5.4.4", "5.4.9" }) do
    assert(os.rename(make_tarball(release), scratch / "lua.tgz"))
    assert_gives(release, "-DMOONSCOPE_LUA_SOURCE=" .. scratch / "lua.tgz")
  end
end

function tests.test_unsupported_releases_are_refused()
  for _, release in ipairs({ "5.3.6", "5.4.3", "5.4.10", "5.5.0" }) do
    local tarball = make_tarball(release)
    assert_refused(("needs Lua 5.4.4 to 5.4.9, but %s holds Lua %s\n"):format(tarball, release),
      "-DMOONSCOPE_LUA_SOURCE=" .. tarball)
  end
end

function tests.test_what_is_not_lua_is_refused()
  local option = "-DMOONSCOPE_LUA_SOURCE="
  assert_refused("which does not exist", option .. scratch / "nowhere")
  assert_refused("does not hold the source of Lua", option .. scratch / "bin")
  assert_refused("is not a whole tarball", option .. shell.write(scratch / "a.tar.gz", "text"))
end

function tests.test_the_distributions_source_is_fetched_once()
  apt_has("5.4.6")
  assert_gives("5.4.6")
  fake_apt("exit 100")
  assert_gives("5.4.6")
  lu.assertEquals(fakes.calls(scratch, "apt-get"), {})
end

function tests.test_an_old_distribution_leads_to_the_download()
  apt_has("5.4.2")
  assert_gives("5.4.9", select(2, make_tarball("5.4.9")))
end

function tests.test_the_download_happens_once()
  local tarball, checksum = make_tarball("5.4.9")
  assert_gives("5.4.9", checksum)
  os.remove(tarball)
  assert_gives("5.4.9")
end

function tests.test_a_wrong_checksum_is_refused_and_nothing_is_kept()
  local _, checksum = make_tarball("5.4.9")
  assert_refused(("has the SHA-256 %s, not 2335b6c5"):format(checksum:match("%x+$")))
  lu.assertEquals(shell.run({ "find", scratch / "a [build]/lua-source", "-type", "f" }).stdout, "")
  assert_gives("5.4.9", checksum)
end

function tests.test_a_failed_download_says_how_to_build_offline()
  assert_refused("To build offline, set MOONSCOPE_LUA_SOURCE")
end

function tests.test_a_release_is_checked_when_it_comes_from_debian()
  local tarball, checksum = make_tarball("5.4.7")
  assert(os.rename(tarball, scratch / "packaged"))
  fake_apt(("cp %s lua5.4_5.4.7.orig.tar.gz"):format(shell.quote(scratch / "packaged")))
  assert_refused("Debian trixie's Lua 5.4.7 has the SHA-256", "-DMOONSCOPE_LUA_RELEASE=5.4.7")
  assert_gives("5.4.7", "-DMOONSCOPE_LUA_RELEASE=5.4.7", checksum)
end

function tests.test_a_release_that_debian_has_left_comes_from_the_mirror()
  fake_apt("touch lua5.4_5.4.10.orig.tar.gz")
  assert_gives("5.4.9", "-DMOONSCOPE_LUA_RELEASE=5.4.9", select(2, make_tarball("5.4.9")))
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "lua_source", tests } }))
