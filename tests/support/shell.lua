-- Runs programs and keeps scratch files for the tests.
local shell = {}

shell.moonscope = os.getenv("MOONSCOPE_BIN") .. "/moonscope"
shell.moonscope_lua = os.getenv("MOONSCOPE_BIN") .. "/moonscope-lua"
shell.stock_lua = os.getenv("STOCK_LUA")
shell.oracle_lua = os.getenv("ORACLE_LUA")

function shell.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

function shell.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

-- Runs a list of words, or a string of sh. A list's `cwd` and `env` fields say where and how.
-- Returns { stdout, stderr, status }, where status is a number, or "signal N".
function shell.run(command)
  if type(command) == "table" then
    local words = { "cd", shell.quote(command.cwd or "."), "&& exec env" }
    for name, value in pairs(command.env or {}) do
      words[#words + 1] = shell.quote(name .. "=" .. value)
    end
    for _, word in ipairs(command) do words[#words + 1] = shell.quote(word) end
    command = table.concat(words, " ")
  end
  local errors = os.tmpname()
  local pipe = assert(io.popen(("exec 2>%s; %s"):format(shell.quote(errors), command)))
  local stdout = pipe:read("a")
  local _, how, code = pipe:close()
  local stderr = shell.read(errors)
  os.remove(errors)
  return { stdout = stdout, stderr = stderr, status = how == "exit" and code or "signal " .. code }
end

-- A new folder, removed when its variable is closed. `folder / "name"` is a path in it.
function shell.scratch()
  local path = shell.run("mktemp -d").stdout:match("[^\n]+")
  return setmetatable({ path = path }, {
    __div = function(_, name) return path .. "/" .. name end,
    __close = function() shell.run({ "rm", "-rf", path }) end,
  })
end

return shell
