-- C projects that use Moonscope in place of liblua.
local lu = require "luaunit"
local fixture = require "package.fixture"
local shell = require "support.shell"

local run, prefix = fixture.run, fixture.prefix

local function add_sources(folder, project)
  run({ "cp", "../examples/embed.c", "package/lua_host.c", folder.path, cwd = "." })
  if not project then return end
  shell.write(folder / "CMakeLists.txt", shell.read("package/" .. project .. "/CMakeLists.txt"))
end

local function assert_host_counts(host)
  lu.assertStrMatches(run({ host }), fixture.instructions .. " instructions\nADD +100\n.*")
  lu.assertNotStrContains(run({ "ldd", host }), "liblua")
end

local function compile(folder, line)
  run({ "sh", "-c", line .. " -Wall -Wextra -Werror $(pkg-config --cflags --libs moonscope)"
    .. " -Wl,-rpath,$(pkg-config --variable=libdir moonscope)",
    cwd = folder.path, env = { PKG_CONFIG_PATH = prefix .. "/lib/pkgconfig" } })
end

local function build_with_cmake(folder, ...)
  run({ "cmake", "-G", "Unix Makefiles", "-S", folder.path, "-B", folder / "build", ... })
  run({ "cmake", "--build", folder / "build", "--parallel", os.getenv("JOBS") })
end

local tests = {}

function tests.test_find_package()
  local folder <close> = shell.scratch()
  add_sources(folder, "installed")
  build_with_cmake(folder, "-DCMAKE_PREFIX_PATH=" .. prefix)
  assert_host_counts(folder / "build/embed")
end

function tests.test_pkg_config()
  local folder <close> = shell.scratch()
  add_sources(folder)
  for _, compiler in ipairs({ "gcc -std=c99", "clang -std=c99", "g++ -xc++ -include lua.hpp" }) do
    compile(folder, compiler .. " -pedantic embed.c -o embed")
    assert_host_counts(folder / "embed")
  end
  compile(folder, "cc lua_host.c -o host")
  fixture.assert_counts(shell.moonscope, "--", folder / "host", fixture.program)
end

-- With no flags from pkg-config, and so nothing but the headers beside it.
function tests.test_the_header_stands_alone()
  local header = prefix .. "/include/moonscope/moonscope.h"
  for _, compiler in ipairs({ "gcc", "clang" }) do
    for _, dialect in ipairs({ "c -std=c99", "c++ -std=c++11", "c++ -std=c++20" }) do
      run({ "sh", "-c", ("echo '#include \"%s\"' | %s -x %s -pedantic -Wall -Wextra -Werror %s")
        :format(header, compiler, dialect, "-fsyntax-only -") })
    end
  end
  lu.assertNotStrContains(run({ "cc", "-M", header }), "multiarch")
end

local function settings_of(build)
  local cache = shell.read(build .. "/CMakeCache.txt")
  return {
    flags = shell.read(build .. "/CMakeFiles/plain.dir/flags.make"),
    link = shell.read(build .. "/CMakeFiles/plain.dir/link.txt"),
    cache = fixture.words(cache, "\nCMAKE_[%u_]+:[SBP]%u+=[^\n]*"),
    files = run({ "find", build, "-maxdepth", "1", "!", "-name", "_deps", "!", "-name", "embed" }),
  }
end

function tests.test_fetch_content()
  local folder <close> = shell.scratch()
  local build = folder / "build"
  add_sources(folder, "fetched")
  shell.write(folder / "plain.c", "int main(void) { return 0; }\n")
  build_with_cmake(folder)
  local alone = settings_of(build)

  build_with_cmake(folder, "-DURL=file://" .. fixture.scratch .. "/origin.git",
    "-DMOONSCOPE_LUA_SOURCE=" .. os.getenv("LUA_SOURCE"))
  assert_host_counts(build .. "/embed")
  lu.assertEquals(settings_of(build), alone)
  local flags = shell.read(build .. "/CMakeFiles/embed.dir/flags.make")
  lu.assertStrContains(flags, "C_DEFINES = \n")
  lu.assertStrContains(flags:gsub("%-f%S*lto%S* ", ""), "C_FLAGS = -std=c99\n")
  lu.assertItemsEquals(
    fixture.words(run({ "find", build .. "/_deps/moonscope-build", "-type", "f", "-executable",
      "-printf", "%f\n" }), "(%a+)[^\n]*"), { "libmoonscope" })

  run({ "cmake", "--install", build, "--prefix", folder / "prefix" })
  lu.assertEquals(run({ "find", folder / "prefix", "-type", "f", "-printf", "%P" }), "bin/plain")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "hosts", tests } }))
