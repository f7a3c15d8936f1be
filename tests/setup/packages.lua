-- scripts/install-packages.sh, with nothing on PATH but bash, env and fakes.
local lu = require "luaunit"
local shell = require "support.shell"
local fakes = require "setup.fakes"

local LIST = [[
# A comment.
present  command bash

absent   command no-such-command
removed  library no-such-library]]

local DPKG_QUERY = [[
for package; do :; done
case $package in
  present) echo "install ok installed" ;;
  removed) echo "deinstall ok config-files" ;;
  *) exit 1 ;;
esac]]

local UPDATE = "apt-get -qq update"
local INSTALL = "apt-get -qq install --yes --no-install-recommends absent removed"

local function debian(user_id)
  return { ["apt-get"] = "", ["dpkg-query"] = DPKG_QUERY, id = "echo " .. user_id, sudo = '"$@"' }
end

local function install(programs, list)
  local scratch <close> = shell.scratch()
  local bin = fakes.programs(scratch, programs)
  shell.run("ln -s $(command -v bash) $(command -v env) " .. shell.quote(bin))
  local result = shell.run({
    "../scripts/install-packages.sh", shell.write(scratch / "list", list), env = { PATH = bin },
  })
  result.apt, result.sudo = fakes.calls(scratch, "apt-get"), fakes.calls(scratch, "sudo")
  return result
end

local tests = {}

function tests.test_root_installs_only_what_is_missing_without_sudo()
  local result = install(debian(0), LIST)
  lu.assertEquals(result.status, 0)
  lu.assertEquals(result.stdout, "Installing missing packages: absent removed\n")
  lu.assertEquals(result.apt, { UPDATE, INSTALL })
  lu.assertEquals(result.sudo, {})
end

function tests.test_others_use_sudo()
  local result = install(debian(1000), LIST)
  lu.assertEquals(result.status, 0)
  lu.assertEquals(result.stdout, "Installing missing packages with sudo: absent removed\n")
  lu.assertEquals(result.apt, { UPDATE, INSTALL })
  lu.assertEquals(#result.sudo, 2)
end

function tests.test_without_sudo_it_gives_the_command_for_root()
  local programs = debian(1000)
  programs.sudo = nil
  local result = install(programs, LIST)
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.stderr, "apt-get install absent removed\n")
  lu.assertEquals(result.apt, {})
end

function tests.test_nothing_missing_is_silent()
  lu.assertEquals(install(debian(1000), "present\n"),
    { status = 0, stdout = "", stderr = "", apt = {}, sudo = {} })
end

function tests.test_only_a_failed_install_is_a_failure()
  local programs = debian(0)
  programs["apt-get"] = '[ "$2" != update ]'
  lu.assertEquals(install(programs, LIST).status, 0)
  programs["apt-get"] = '[ "$2" != install ] || exit 100'
  lu.assertEquals(install(programs, LIST).status, 100)
end

function tests.test_without_apt_it_lists_what_is_missing()
  local result = install({ ["pkg-config"] = '[ "$2" = found ]' }, LIST .. "\nother library found")
  lu.assertEquals(result.status, 1)
  lu.assertEquals(result.stderr,
    "Install these missing packages (as Debian names them): absent removed\n")
end

function tests.test_without_apt_a_complete_machine_passes()
  local result = install({}, "present command bash\ndpkg-dev apt-only\nunknown\n")
  lu.assertEquals(result.status, 0)
  lu.assertEquals(result.stderr,
    "Cannot tell whether this machine has what Debian calls unknown.\n")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "packages", tests } }))
