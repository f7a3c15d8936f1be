-- The man pages and completions, as groff, bash and zsh read them, against the commands.
local lu = require "luaunit"
local fixture = require "package.fixture"
local shell = require "support.shell"

local run, words, share = fixture.run, fixture.words, fixture.prefix .. "/share"

local commands = words(run({ shell.moonscope, "--help" }):match("Commands:(.-\n)\n"), "\n  (%l+)")
local names = { "moonscope", "moonscope-lua" }
for _, command in ipairs(commands) do table.insert(names, "moonscope " .. command) end

local function help_of(name)
  return run({ "sh", "-c", fixture.prefix .. "/bin/" .. name .. " --help" })
end

local function options_of(name)
  local options = words(help_of(name), "\n  (%-%a)")
  for option in help_of(name):gmatch("\n  [ -][ %a][ ,] (%-%-[%l-]+)") do
    table.insert(options, option)
  end
  return options
end

-- The command lists them when it refuses one.
local function formats_of(command)
  local refusal = shell.run({ shell.moonscope, command, "--format", "none", "a", "b" }).stderr
  return words(refusal:match("the formats are (.*)"), "%l+")
end

local function bash_offers(line)
  return words(run({ "bash", "-c", [=[
    source "$0/$1"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    [[ $(complete -p "$1") =~ -F\ ([a-z_]+) ]] &&
      "${BASH_REMATCH[1]}" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf "%s " "${COMPREPLY[@]}"]=], share .. "/bash-completion/completions",
    table.unpack(words(line .. " ", "(.-) ")) }))
end

local tests = {}

function tests.test_each_man_page_has_all_of_the_help()
  lu.assertTableContains(commands, "count")
  for _, name in ipairs(names) do
    local groff = shell.run({ "groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n",
      share .. "/man/man1/" .. name:gsub(" ", "-") .. ".1" })
    local page = groff.stdout
    lu.assertEquals({ groff.stderr, groff.status }, { "", 0 })
    lu.assertStrMatches(page, ".*\nEXAMPLES\n[^\n]*moonscope.*")
    for word in help_of(name):gsub("\n%u%l+:\n", "\n"):gsub("^Usage:", ""):gmatch("[^%s=]+") do
      lu.assertStrContains(page, word, false, name)
    end
  end
end

function tests.test_bash()
  lu.assertItemsEquals(bash_offers("moonscope "), commands)
  for _, name in ipairs(names) do
    lu.assertItemsEquals(bash_offers(name .. " -"), options_of(name))
  end
  for _, command in ipairs(commands) do
    lu.assertItemsEquals(bash_offers("moonscope " .. command .. " --format "), formats_of(command))
  end
  lu.assertEquals(bash_offers("moonscope count --format = js"), { "json" })
  lu.assertEquals(bash_offers("moonscope profile --mode "), { "cpu", "wall", "alloc" })
  lu.assertTableContains(bash_offers("moonscope count -- gro"), "groff")
  lu.assertEquals(bash_offers("moonscope count -- make --fo"), {})
  lu.assertEquals(bash_offers("moonscope count "), {})
end

function tests.test_zsh()
  local folder <close> = shell.scratch()
  shell.write(folder / "script.lua", "")
  local command = { "timeout", "60", "zsh", "-f", folder / "complete.zsh",
    share .. "/zsh/site-functions", cwd = folder.path, env = { TERM = "xterm" } }
  shell.write(folder / "complete.zsh", shell.read("package/complete.zsh"))
  local expected = {}
  local function expect(typed, rest)
    table.insert(command, typed)
    table.insert(expected, typed .. rest)
  end
  expect("moonscope cou", "nt ")
  expect("moonscope --ver", "sion ")
  expect("moonscope cover --fail-u", "nder=")
  expect("moonscope cover --format=lc", "ov ")
  expect("moonscope count scr", "ipt.lua ")
  expect("moonscope count -- dpkg-shlibd", "eps ")
  expect("moonscope-lua --ver", "sion ")
  for _, name in ipairs(commands) do expect("moonscope " .. name .. " --format js", "on ") end
  lu.assertEquals(words(run(command), "[^\n]+"), expected)
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "manuals", tests } }))
