-- The benchmarks' driver: `make bench BENCH=--help`.
local folder = arg[0]:match("^(.*)/") or "."
package.path = folder .. "/?.lua;" .. package.path

local List = require "pl.List"
local argparse = require "argparse"
local path = require "pl.path"
local dir = require "pl.dir"
local Runner = require "harness.runner"
local display = require "harness.display"
local inputs = List(require "workloads.inputs")
local variants = require "variants"

-- Under hooks, all of the programs would take too long.
local TRACED_PROGRAMS = { "coroutines", "real_dkjson", "real_luacheck" }

--- What each file in sections/ gets: it returns a function that takes this, measures and prints.
---@class Bench
---@field folder string the folder of this file
---@field runner Runner
---@field build_without_probes? string
---@field programs string[] the names of the chosen programs
---@field traced_programs string[] the same, or only a few if none were chosen
---@field inputs Input[] the chosen ones
---@field variants Variant[] the chosen variants, starting with the baseline
---@field variant table<string, Variant> every variant, by name

---@param subfolder string
---@return string[]
local function lua_files(subfolder)
  return List(dir.getfiles(folder .. "/" .. subfolder, "*.lua"))
    :map(string.match, "([^/]*)%.lua$"):sort()
end

---@param text string
---@return integer?, string?
local function positive_integer(text)
  local number = math.tointeger(tonumber(text))
  if number and number > 0 then return number end
  return nil, ("'%s' is not a positive whole number"):format(text)
end

local parser = argparse("bench/run.lua", "Times Moonscope against the system's lua5.4.")
  :help_max_width(100):usage_max_width(100)

---@param kind string
---@param names string[]
local function filter_option(kind, names)
  parser:option("--" .. kind, "Only these: " .. table.concat(names, ", ") .. ".")
    :args("+"):argname("<name>"):default(names):convert(function(name)
      if List.contains(names, name) then return name end
      return nil, ("'%s' is not one of the %s"):format(name, kind)
    end)
end

parser:option("--build", "The build folder.", "build")
parser:option("--build-without-probes", "One made with -DMOONSCOPE_PROBES=OFF, to compare with.")
parser:option("--rounds", "How often to run everything.", "7", positive_integer)
parser:option("--clock", "What to compare programs by.", "shared"):choices({ "shared", "wall" })
filter_option("sections", lua_files("sections"))
local programs = lua_files("programs")
filter_option("programs", programs)
filter_option("inputs", inputs:map(function(input) return input.name end))
filter_option("variants", variants:map(function(variant) return variant.name end))
local options = parser:parse()

---@type Bench
local bench = {
  folder = folder,
  runner = Runner.new({
    build = path.abspath(options.build),
    stopwatch = options.build .. "/bench/stopwatch",
    rounds = options.rounds,
    clock = options.clock,
    progress = display.progress,
  }),
  build_without_probes = options.build_without_probes,
  programs = options.programs,
  traced_programs = #options.programs < #programs and options.programs or TRACED_PROGRAMS,
  inputs = inputs:filter(function(input) return List.contains(options.inputs, input.name) end),
  variants = variants:filter(function(variant)
    return variant == variants[1] or List.contains(options.variants, variant.name)
  end),
  variant = {},
}
for _, variant in ipairs(variants) do bench.variant[variant.name] = variant end

for _, section in ipairs(options.sections) do
  local ok, failure = pcall(require("sections." .. section), bench)
  if not ok then
    display.progress("")
    io.stderr:write("bench: ", tostring(failure), "\n")
    os.exit(1)
  end
  print()
end
