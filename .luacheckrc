std = "lua54"
max_line_length = 100
exclude_files = { "build*/" }

-- These programs are odd on purpose: the tests depend on their exact lines and bytecode.
files["tests/cases/finalizers.lua"] = { globals = { "Survivor" } }
files["tests/cases/no_code_lines.lua"] = { ignore = { "221/first", "221/second" } }
files["tests/cases/switching.lua"] = {
  ignore = { "211/x", "211/t", "231/a", "241/t", "311/a", "581" },
  max_line_length = 125,
}
