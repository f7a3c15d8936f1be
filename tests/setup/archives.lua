-- scripts/distribution-archives.sh, with the real apt reading sources made up here.
local lu = require "luaunit"
local shell = require "support.shell"

if shell.run("command -v apt-get").status ~= 0 then
  print("Skipped: this machine has no apt.")
  os.exit(77)
end

local release = shell.run('. /etc/os-release; printf %s "${UBUNTU_CODENAME:-$VERSION_CODENAME}"')
  .stdout

local function archives(one_line, deb822, origins)
  local scratch <close> = shell.scratch()
  shell.run({ "mkdir", scratch / "parts", scratch / "lists" })
  shell.write(scratch / "sources.list", (one_line:gsub("RELEASE", release)))
  shell.write(scratch / "parts/more.sources", (deb822:gsub("RELEASE", release)))
  for list, origin in pairs(origins or {}) do
    local prefix = scratch / ("lists/" .. list)
    shell.write(prefix .. "_Release", "Origin: " .. origin .. "\n")
    shell.write(prefix .. "_main_binary-all_Packages", "")
  end
  local config = shell.write(scratch / "apt.conf", (([[
    Dir::Etc::sourcelist "@/sources.list"; Dir::Etc::sourceparts "@/parts";
    Dir::State::lists "@/lists"; Dir::State::status "/dev/null"; Dir::Cache "@";
  ]]):gsub("@", scratch.path)))
  local result = shell.run({ "../scripts/distribution-archives.sh", env = { APT_CONFIG = config } })
  lu.assertEquals(result.status, 0, result.stderr)
  return result.stdout
end

local tests = {}

function tests.test_both_styles_of_source_before_any_update()
  local found = archives([[
deb [arch=amd64] file:/mirror RELEASE main contrib universe
# deb file:/disabled RELEASE main
deb file:/vendor stable main
deb file:/containers RELEASE stable
]], [[
Types: deb
URIs: file:/security
Suites: RELEASE-security RELEASE-backports
Components: main

Types: deb
URIs: file:/off
Suites: RELEASE
Components: main
Enabled: no
]])
  lu.assertEquals(found, (([[
file:/mirror/ RELEASE main
file:/mirror/ RELEASE universe
file:/security/ RELEASE-security main
]]):gsub("RELEASE", release)))
end

function tests.test_after_an_update_the_origin_decides()
  local found = archives([[
deb file:/debian stable main
deb file:/vendor stable main
deb file:/ubuntu noble main
deb file:/ppa noble main
]], "", {
    _debian_dists_stable = "Debian",
    _vendor_dists_stable = "A vendor",
    _ubuntu_dists_noble = "Ubuntu",
    _ppa_dists_noble = "LP-PPA-someone",
  })
  lu.assertEquals(found, "file:/debian/ stable main\nfile:/ubuntu/ noble main\n")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "archives", tests } }))
