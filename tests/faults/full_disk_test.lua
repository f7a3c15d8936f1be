-- A real file system fills up: a small tmpfs, in a mount namespace of the test's own.
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local tests = {}

local MOUNT = "mkdir -p disk && mount -t tmpfs -o size=16k tmpfs disk"

local function with_small_disk(work, line)
  return work:run({ "unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT .. " && " .. line })
end

-- Each of these writes far more than 16 KiB.
local WRITERS = {
  ms_save = shell.quote(shell.moonscope_lua) .. " large.lua disk/file",
  save = '"$MOONSCOPE" count -o /dev/null --save disk/file large.lua',
  report = '"$MOONSCOPE" count --annotate -o disk/file large.lua',
  run_folder = 'TMPDIR=disk "$MOONSCOPE" count -o /dev/null --save disk/file large.lua',
}

for name, writer in pairs(WRITERS) do
  tests["test_the_earlier_file_survives_" .. name] = function()
    local work <close> = workspace()
    local trial = with_small_disk(work, "true")
    lu.skipIf(trial.status ~= 0, "mounting is not allowed: " .. trial.stderr)
    work:write("large.lua", "local ms = require 'moonscope' ms.USAGE_ANALYSIS_INSN_START()\n"
      .. ("x = 1\n"):rep(5000) .. "if ... then ms.save(...) end\n")
    local run = with_small_disk(work,
      ("echo earlier >disk/file; %s; echo $?; ls -A disk; cat disk/file"):format(writer))
    lu.assertEquals(run.stdout, "1\nfile\nearlier\n", run.stderr)
    lu.assertStrContains(run.stderr, "No space left on device")
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "full_disk", tests } }))
