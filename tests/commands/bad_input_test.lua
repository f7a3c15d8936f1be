-- Bad input gets one line and a failing status, and leaves earlier files as they were.
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local tests = {}

local function prepared()
  local work = workspace()
  work:write("s.lua", "print('ran')")
  work:write("out.txt", "earlier")
  work:write("out.mscope", "earlier")
  return work
end

local function assert_refused(work, run, status, cause, stdout)
  lu.assertStrMatches(run.stderr, "[^\n]+\n")
  lu.assertStrContains(run.stderr, cause)
  lu.assertEquals({ run.status, run.stdout }, { status, stdout or "" }, run.stderr)
  lu.assertEquals({ work:read("out.txt"), work:read("out.mscope") }, { "earlier", "earlier" })
end

function tests.test_usage_errors()
  local work <close> = prepared()
  for cause, words in pairs({
    ["no command"] = {},
    ["unknown command 's.lua'"] = { "s.lua" },
    ["unknown option '--bogus'"] = { "--bogus" },
    ["no script"] = { "count", "-o", "out.txt" },
    ["no recording"] = { "report" },
    ["--bogus: unknown option"] = { "count", "-o", "out.txt", "--bogus", "s.lua" },
    ["-o: missing argument"] = { "count", "-o" },
    ["'xml'; the formats are text, json"] = { "count", "--format", "xml", "s.lua" },
    ["not '-1'"] = { "count", "--top", "-1", "s.lua" },
    ["not '5x'"] = { "count", "--top=5x", "s.lua" },
    ["not '\\x1B[2J\\n'"] = { "count", "--top", "\27[2J\n", "s.lua" },
    ["--annotate does not apply"] = { "count", "--annotate", "-o", "new.json", "s.lua" },
    ["count has no format 'lcov'"] = { "count", "-o", "new.info", "s.lua" },
    ["--include: unknown option"] = { "count", "--include", "*", "s.lua" },
    ["a glob cannot be empty"] = { "cover", "--include", "", "s.lua" },
    ["from 0 to 100, not '101'"] = { "cover", "--fail-under=101", "s.lua" },
    ["not 'nan'"] = { "cover", "--fail-under=nan", "s.lua" },
    ["not '-2'"] = { "diff", "--fail-over=-2", "a", "b" },
    ["takes two recordings"] = { "diff", "out.mscope" },
    ["s.lua: it is a script"] = { "cover", "-o", "s.lua", "--", "lua", "s.lua" },
    ["./s.lua: it is the script"] = { "count", "-o", "./s.lua", "s.lua" },
    ["write s.lua: it is the script"] = { "count", "--save", "s.lua", "s.lua" },
    ["both -o and --save"] = { "count", "-o", "new", "--save", "./new", "s.lua" },
    ["use --save new.mscope"] = { "count", "-o", "new.mscope", "s.lua" },
    ["one of the recordings"] = { "report", "-o", "out.mscope", "out.mscope" },
  }) do
    assert_refused(work, work:moonscope(table.unpack(words)), 2, cause)
  end
  lu.assertEquals(work:read("s.lua"), "print('ran')")
end

function tests.test_an_option_without_its_value_does_not_replace_a_source()
  local work <close> = prepared()
  work:write("lint.lua", "print('ran')")
  work:write("input.lua", "print('ran')")
  for _, option in ipairs({ "-o", "--save" }) do
    local run = work:moonscope("cover", option, "lint.lua", "input.lua")
    assert_refused(work, run, 2, "will not write lint.lua")
    lu.assertEquals(work:read("lint.lua"), "print('ran')")
  end
end

function tests.test_a_glob_that_the_shell_expanded_runs_nothing()
  local work <close> = prepared()
  work:write("src/a.lua", "print('ran')")
  work:write("src/b.lua", "print('ran')")
  for _, option in ipairs({ "--include", "--exclude" }) do
    local run = work:sh('"$MOONSCOPE" cover ' .. option .. " src/*.lua -- true")
    assert_refused(work, run, 2, "quote each glob")
  end
  local run = work:moonscope("cover", "--include", "src/*.lua", "src/b.lua", "--", "x")
  lu.assertEquals({ run.status, run.stdout }, { 0, "ran\n" })
end

function tests.test_a_script_that_cannot_start()
  local work <close> = prepared()
  work:write("broken.lua", "print('ran') +")
  for script, cause in pairs({
    ["none.lua"] = "cannot open none.lua",
    busted = "a command needs '--' before it",
    ["broken.lua"] = "broken.lua:1: unexpected symbol",
    ["."] = "Is a directory",
  }) do
    assert_refused(work, work:moonscope("count", script), 1, cause)
    assert_refused(work, work:moonscope("count", "-o", "out.txt", "--save=new", script), 1, cause)
    lu.assertFalse(work:has("new"))
  end
end

function tests.test_an_unwritable_output_is_refused_before_the_script_starts()
  local work <close> = prepared()
  for path, cause in pairs({
    ["none/out"] = "cannot write none/out: No such file",
    ["s.lua/out"] = "Not a directory",
    ["."] = "Is a directory",
    ["/dev/fd/987"] = "cannot write /dev/fd/987",
  }) do
    for _, paths in ipairs({ { path, "out.mscope" }, { "out.txt", path } }) do
      local run = work:moonscope("count", "-o", paths[1], "--save", paths[2], "s.lua")
      assert_refused(work, run, 1, cause)
    end
  end
  assert_refused(work, work:sh('TMPDIR=none "$MOONSCOPE" count s.lua'), 1, "in none: No such")
end

function tests.test_a_missing_interpreter()
  local work <close> = prepared()
  local run = work:sh('cp "$MOONSCOPE" . && ./moonscope count s.lua')
  assert_refused(work, run, 127, "moonscope-lua: No such file")
end

function tests.test_a_full_disk()
  local work <close> = prepared()
  local full = "No space left on device"
  assert_refused(work, work:moonscope("count", "-o", "/dev/full", "s.lua"), 1, full, "ran\n")
  assert_refused(work, work:moonscope("count", "--save=/dev/full", "-o", "new", "s.lua"), 1, full,
    "ran\n")
  lu.assertStrContains(work:read("new"), "instructions")
  work:write("fails.lua", "os.exit(7)")
  assert_refused(work, work:moonscope("count", "-o/dev/full", "--save=r", "fails.lua"), 7, full)
  assert_refused(work, work:sh('"$MOONSCOPE" report r >/dev/full'), 1, full)
  assert_refused(work, work:sh('"$MOONSCOPE" --help >/dev/full'), 1, full)
  lu.assertEquals(work:sh('"$MOONSCOPE" count s.lua 2>/dev/full').status, 1)
end

-- The limit is 512 bytes, which a message fits into but no report or recording does.
function tests.test_a_file_size_limit()
  local work <close> = prepared()
  work:count("--save", "run.mscope", "s.lua")
  local function limited(words) return work:sh('ulimit -f 1; exec "$MOONSCOPE" ' .. words) end
  local cause = "File too large"
  assert_refused(work, limited("count -o out.txt --save out.mscope s.lua"), 1, cause, "ran\n")
  assert_refused(work, limited("report -o out.txt run.mscope"), 1, cause)
  assert_refused(work, limited("report -o /dev/null --save out.mscope run.mscope"), 1, cause)
end

function tests.test_bad_recordings_are_refused_by_name()
  local work <close> = prepared()
  work:count("--save", "good.mscope", "s.lua")
  local good = work:read("good.mscope")
  work:write("cut", good:sub(1, -20))
  work:write("damaged", (good:gsub("ran", "run")))
  work:write("newer", good:sub(1, 9) .. "\2" .. good:sub(11))
  work:write("empty", "")
  shell.run({ "truncate", "--size=2G", work:write("huge", good) })
  for name, cause in pairs({
    cut = "the recording is cut short or damaged",
    damaged = "the recording is cut short or damaged",
    newer = "the recording is in a newer format",
    huge = "the recording is larger than the limit",
    empty = "not a Moonscope recording",
    ["s.lua"] = "not a Moonscope recording",
    none = "No such file",
  }) do
    local run = work:moonscope("report", "-o", "out.txt", "--save=out.mscope", "good.mscope", name)
    assert_refused(work, run, 1, name .. ": " .. cause)
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "bad_input", tests } }))
