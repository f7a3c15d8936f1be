-- argparse: building a parser, parsing good and bad arguments, and help.
local argparse = require "argparse"

local parser = argparse("tool", "An example.")
parser:argument("input", "The file to read."):args("+")
parser:option("-o --output", "Where to write.", "a.out")
parser:option("-j --jobs"):convert(tonumber)
parser:flag("-v --verbose"):count("0-3")

local _, options = parser:pparse({ "-vv", "--jobs=4", "one", "two" })
print(options.verbose, options.jobs, options.output, table.concat(options.input, ","))
print(parser:pparse({ "--jobs", "many", "one" }))
print(parser:pparse({}))
print(parser:get_help())
