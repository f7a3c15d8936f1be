-- Each format, merge and diff, on recordings of two sizes.
local List = require "pl.List"
local growth = require "harness.growth"
local scratch_folder = require "harness.scratch"

local FORMATS = {
  { "count", "text", "json", "html", "callgrind" },
  { "cover", "text", "json", "html", "lcov" },
  { "profile", "text", "json", "html", "pprof", "folded" },
  { "trace", "text", "json", "html", "chrome" },
}
local OPTIONS = { profile = { "--mode", "alloc", "--interval", "1024" } } -- For many stacks.

---@param folder string
---@param name string
---@param words string[]
---@return Variant
local function in_folder(folder, name, words)
  local command = List({ "env", "--chdir", folder, "$BUILD/bin/moonscope" }):extend(words)
  return { name = name, command = command }
end

--- Each ends in -o, since the runner adds a last word.
---@param bench Bench
---@param folder string
---@param script string
---@return Variant[]
local function jobs_on(bench, folder, script)
  local variants = List()
  local function add(name, ...)
    variants:append(in_folder(folder, name, List({ ... }):append("-o")))
  end
  for _, formats in ipairs(FORMATS) do
    local command = formats[1]
    local recording = command .. ".mscope"
    local words = List({ command, "-o", "/dev/null", "--save", recording })
    bench.runner:run(in_folder(folder, command, words:extend(OPTIONS[command] or {})), script)
    for index = 2, #formats do
      add(command .. ": " .. formats[index], "report", "--format", formats[index], recording)
    end
  end
  add("count: annotated", "report", "--annotate", "count.mscope")
  add("cover: annotated", "report", "--annotate", "cover.mscope")
  add("merge of all four", "report", "--save", "/dev/null", "count.mscope", "cover.mscope",
    "profile.mscope", "trace.mscope")
  bench.runner:run(in_folder(folder, "twice", { "report", "-o", "/dev/null", "--save",
    "twice.mscope", "count.mscope" }), "count.mscope")
  for _, format in ipairs({ "text", "json", "html" }) do
    add("diff: " .. format, "diff", "--format", format, "count.mscope", "twice.mscope")
  end
  return variants
end

---@param bench Bench
return function(bench)
  print("Writers: the least wall time to read a recording and write a report")
  local tables = growth.new(bench.runner)
  for _, input in ipairs(bench.inputs) do
    local scratch <close> = scratch_folder()
    tables:add_table(input.name .. ": " .. input.about, function(scale)
      return jobs_on(bench, scratch.path, input.write(scratch.path, scale)), "/dev/null"
    end)
  end
  tables:judge()
end
