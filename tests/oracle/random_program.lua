-- Seeded random Lua programs: `random_program(seed)` returns the source of one.
--
-- A program is deterministic and ends after a few thousand instructions. It needs the standard
-- library and a global `tick`, which it calls everywhere, with no arguments and for no result. Run
-- it outside any coroutine. It catches its own errors, and returns a trace of what it computed.
local grammar = require "oracle.random_grammar"
local random_numbers = require "oracle.random_numbers"

local MAX_DEPTH = 6
local LOOP_ROUNDS = 3 -- about how often a loop of the grammar repeats
local MAX_CALL_COST = 400 -- in grammar rules run

-- A scope has `variables` (all hold integers), `functions`, `depth`, `rounds` (how often its code
-- runs for each call), `owner` (which sums its function's cost), and flags that rules may need.
local function nested(scope, changes)
  return setmetatable(changes or {}, { __index = scope })
end

local function appended(list, item)
  local copy = { table.unpack(list) }
  copy[#copy + 1] = item
  return copy
end

local function with_variables(scope, names)
  local inner = nested(scope, { variables = scope.variables })
  for name in names:gmatch("[%w_]+") do inner.variables = appended(inner.variables, name) end
  return inner
end

local Generator = {}
Generator.__index = Generator

function Generator:pick(list)
  return list[self.random(#list)]
end

function Generator:new_id()
  self.ids = self.ids + 1
  return self.ids
end

-- Fills in a template: `@` is a number unique to this use, `$kind` is a piece of that kind, and
-- `$kind<a,b>` one that may use the variables a and b. Any space may become a line break.
function Generator:expand(template, scope)
  scope.owner.cost = scope.owner.cost + scope.rounds
  local text = template:gsub("@", self:new_id()):gsub(" ", function()
    return self.random(7) == 1 and "\n" or " "
  end)
  return (text:gsub("%$([%l_]+)(<?[%w,]*>?)", function(kind, suffix)
    local names = suffix:match("^<(.*)>$")
    local inner = with_variables(scope, names or "")
    return self:piece(kind, inner) .. (names and "" or suffix)
  end))
end

function Generator:piece(kind, scope)
  if self[kind] then return self[kind](self, scope) end
  local rules = grammar[kind]
  local is_leaf = not rules.nested or self.random(MAX_DEPTH) <= scope.depth
  local rule
  repeat
    rule = self:pick(is_leaf and rules.leaves or rules.nested)
  until type(rule) == "string" or scope[rule.needs]
  return self:expand(rule[1] or rule, nested(scope, { depth = scope.depth + 1 }))
end

-- The kinds below need more than a template.

function Generator:var(scope)
  return self:pick(scope.variables)
end

function Generator:small()
  return tostring(self.random(4) - 1)
end

-- Only finished functions can be called, so there is no recursion but the grammar's bounded one.
function Generator:callee(scope)
  local callee = self:pick(scope.functions)
  if callee.cost * scope.rounds > MAX_CALL_COST then callee = scope.functions[1] end
  scope.owner.cost = scope.owner.cost + callee.cost * scope.rounds
  return callee.name
end

local function function_scope(scope, vararg)
  return nested(scope, { vararg = vararg, in_loop = false, label = false })
end

function Generator:body(scope)
  return self:expand("$statements $finish", function_scope(scope, false))
end

function Generator:vararg_body(scope)
  return self:expand("$statements $finish", function_scope(scope, true))
end

function Generator:doomed_body(scope)
  return self:expand("$statements $failure", function_scope(scope, false))
end

function Generator:loop(scope)
  return self:statements(nested(scope, { in_loop = true, rounds = scope.rounds * LOOP_ROUNDS }))
end

-- The body of a loop that is the first thing in a function.
function Generator:opening_loop(scope)
  return self:loop(function_scope(scope, false))
end

function Generator.target(_, scope)
  return scope.label
end

-- Statements that a goto may leave.
function Generator:skippable(scope)
  local label = "skip" .. self:new_id()
  return ("do %s end ::%s::"):format(self:statements(nested(scope, { label = label })), label)
end

function Generator:define_variable(scope)
  local name = "v" .. self:new_id()
  local text = self:expand("local " .. name .. " = $int", scope)
  scope.variables = appended(scope.variables, name)
  return text
end

function Generator:define_function(scope)
  local callee = { name = "f" .. self:new_id(), cost = 0 }
  local rest = self:pick({ "(p@, q@) $body<p@,q@> end", "(p@, ...) $vararg_body<p@> end" })
  local inner = nested(scope, { owner = callee, rounds = 1, depth = scope.depth + 1 })
  local text = self:expand("local function " .. callee.name .. rest, inner)
  scope.functions = appended(scope.functions, callee)
  return text
end

function Generator:statements(outer)
  local scope, parts = nested(outer), {}
  for i = 1, self.random(scope.depth < 2 and 5 or 3) do
    local roll = self.random(12)
    local kind = roll <= 2 and "define_variable"
      or roll == 3 and scope.depth < 3 and "define_function"
      or roll <= 5 and "ticking"
      or "statement"
    parts[i] = self:piece(kind, scope) .. (self.random(4) == 1 and "; " or ";\n")
  end
  return table.concat(parts)
end

return function(seed)
  local generator = setmetatable({ random = random_numbers(seed), ids = 0 }, Generator)
  local scope = {
    variables = { "shared", "total" },
    functions = { { name = "mix", cost = 1 } },
    owner = { cost = 0 },
    depth = 0,
    rounds = 1,
  }
  local parts = { grammar.prelude }
  for i = 1, 5 do
    parts[i + 1] = generator:piece(i <= 2 and "define_function" or "section", scope) .. ";\n"
  end
  return table.concat(parts) .. grammar.ending
end
