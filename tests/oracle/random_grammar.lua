-- The templates of random_program.lua. Each kind has `leaves`, and `nested` rules that get rarer
-- with depth. A rule in a table applies only where its scope has the flag that it `needs`.
local grammar = {}

-- Every metamethod of `object`, iterator and closer ticks, and yields on two visits out of three.
-- __concat always yields: Debian 12's lua5.4 may use freed memory after one that just returns.
grammar.prelude = [[
local trace, turn, shared, total, cells = {}, 0, 1, 2, { 1, 2, 3, x = 4 }
global = 5
local function emit(value) trace[#trace + 1] = tostring(value) end
local function mix(a, b) return a * 3 + b, a end
local function pause()
  turn = turn + 1
  tick()
  if turn % 3 ~= 0 and coroutine.isyieldable() then coroutine.yield(turn) tick() end
  return turn
end
local meta = { __concat = function() tick() coroutine.yield(0) return "c" .. pause() end }
for event in ("add sub mul mod pow div idiv band bor bxor shl shr unm bnot len call newindex")
  :gmatch("%a+") do meta["__" .. event] = pause end
function meta.__index(_, key) return key == "method" and pause() and pause or pause() end
function meta.__eq() return pause() % 2 == 0 end
function meta.__lt() return pause() % 4 < 2 end
meta.__le = meta.__eq
function meta.__close(_, failure) emit(failure) pause() end
local object, other = setmetatable({}, meta), setmetatable({}, meta)
local function step(limit, i) pause() if i < limit then return i + 1, i * 2 end end
local function drive(body, resumes)
  local thread = coroutine.create(body)
  while resumes > 0 and coroutine.status(thread) == "suspended" do
    resumes = resumes - 1
    emit(select(2, coroutine.resume(thread, resumes, 7)) or "nothing")
    tick()
  end
  emit(coroutine.close(thread))
end
]]

grammar.ending = 'return table.concat(trace, " ") .. " " .. shared .. " " .. total\n'

grammar.section = { leaves = {
  "emit(select(2, pcall(function(p@) $body<p@> end, 3)))",
  "emit(select(2, xpcall(function(...) $vararg_body end, function(e) tick() return e end, 1, 2)))",
  "drive(function(p@) $body<p@> end, 1000)",
  "drive(function(...) $vararg_body end, 1000)",
} }

grammar.ticking = { leaves = { "tick()", "tick()", "tick()", "pause()" } }

grammar.arithmetic = { leaves = { "+", "-", "*", "&", "|", "~", "<<", ">>" } }
grammar.division = { leaves = { "//", "%" } }
grammar.order = { leaves = { "<", "<=", ">", ">=", "==", "~=" } }
grammar.literal = { leaves = { "$small", "$small", "-7", "127", "128", "70000", "(1 << 40)" } }

grammar.int = {
  leaves = { "$var", "$var", "$var", "$var", "$literal", "global", "cells.x", "cells[2]" },
  nested = {
    "($int $arithmetic $int)", "($int $arithmetic $int)", "($var $arithmetic $literal)",
    "($literal $arithmetic $var)", "($int $division 7)", "($int $division ($int | 1))",
    "(- $int)", "(~ $int)", "#($string)", "cells[$int % 3 + 1]", "#{ $any, $any, 1, k = $any }",
    "($condition and $int or $int)", "($condition and $var or $var)",
    "(tick() and false or $int)",
    "($callee($int, $int))", "($callee($int, $int, $any))", "math.floor($float)",
    "(object $arithmetic $int)", "($literal $arithmetic object)", "(object $division $var)",
    "(object / 2.5)", "(object ^ $var)", "(- object)", "(~ object)", "(# object)",
    "object[$int]", "object.field", "object($any)", "object:method($any)", "pause()",
    "((function(p@) $body<p@> end)($int))",
    { "select('#', ...)", needs = "vararg" }, { "#{ 1, ... }", needs = "vararg" },
  },
}

grammar.float = {
  leaves = { "0.5", "2.0", "-1.25", "($var % 8 / 2)" },
  nested = { "($float + $float)", "($float * 0.5)", "($float // 2.0)", "(($int % 4) ^ 2)",
    "(2 ^ ($int & 3))", "($int % 9 / ($int % 3 + 1))" },
}

grammar.string = {
  leaves = { '"a"', '"tab\\t\\0\\200"', '""', "($var .. '')" },
  nested = { "($string .. $int .. $string)", "($string):upper()", "type($any)",
    "($string .. (coroutine.isyieldable() and object or 0) .. $string)" },
}

grammar.condition = {
  leaves = { "$var $order $var", "$var $order $literal", "$var % 2 == 0", "$var & 2 ~= 0",
    "object $order other", "object $order $small", "true", "false", "cells.missing" },
  nested = {
    "$int $order $int", "$literal $order $int", "$float $order $float", "$float $order 1.0",
    "$string == 'a'", "$string $order $string", "$any == nil", "$int $order object",
    "($condition and $condition)", "($condition or $condition)", "not ($condition)",
    "($condition and $condition or $condition)", "(tick() and false or $condition)",
    "object $order other",
  },
}

grammar.any = {
  leaves = { "nil", "true", "$var", "1.5", '"s"' },
  nested = { "$int", "$string", "($condition)", "($any or $var)", "($var and $any)", "(not $any)",
    { "(...)", needs = "vararg" } },
}

-- How a function ends. Its first result is always an integer.
grammar.finish = { leaves = {
  "return $int", "return $int", "return $int, $any", "return $callee($int, $int)",
  "return math.abs($int)", "return object($any)", "return $int, $callee($int, $int)",
  { "return $int, ...", needs = "vararg" }, { "return $callee($int, $int, ...)", needs = "vararg" },
} }

grammar.failure = { leaves = {
  "error('failed')", "error($int)", "$var = $int + $int // ($var & 0)", "$var = $int % 0",
  "$var = $int + cells.missing.field", "$var = $int * cells + $int", "$var = $int | 1.5",
  "emit($var < cells)", "emit($string .. cells)", "cells.missing($int)", "for _ = 1, 2, 0 do end",
  "for _ = 1, cells do end", "for _ in $var do end", "local c@ <close> = $var",
  "for _ in step, 1, 0, $var do end", "cells[nil] = $int", "emit(- cells)", "emit(# $var)",
} }

grammar.statement = {
  leaves = {
    "$var = $int", "$var = $int", "total = total + $int", "emit($any)", "emit($int)",
    "$var, $var = $int, $int", "cells[$int % 3 + 1] = $int", "cells.x = $int", "cells[1] = 9",
    "global = $int", "object.field = $any", "object[$int] = $any", "local a@, b@, c@",
    "$callee($int, $int)", "local a@, b@ = $callee($int, $int)", "local c@ <close> = object",
    "if $condition then end", "if $condition then else end", "if $condition then $finish end",
    "if $var % 4 == 0 then $failure end", "for _ = 1, $small do end",
    "for _ in step, $small, 0 do end", "(function() tick() end)()",
    { "if $condition then break end", needs = "in_loop" },
    { "if $condition then tick() break end", needs = "in_loop" },
    { "if $condition then goto $target end", needs = "label" },
    { "if $condition then goto $target else tick() end", needs = "label" },
    { "local a@, b@ = ...", needs = "vararg" },
  },
  nested = {
    "if $condition then $statements end",
    "if $condition then $statements else $statements end",
    "if $condition then $statements elseif $condition then $statements else $statements end",
    "do $statements end", "$skippable", "$skippable",
    "do local c@ <close> = object local d@ <close> = other $statements end",
    "for i@ = 1, $small do $loop<i@> end",
    "for i@ = $int % 4, 1, -1 do $loop<i@> end",
    "for i@ = 1, 3 do $skippable<i@> end",
    "for x@ = 0.5, $small, 0.75 do emit(x@) $loop end",
    "for i@, j@ in ipairs(cells) do $loop<i@,j@> end",
    "for i@, j@ in step, $small, 0 do $loop<i@,j@> end",
    "for i@ in step, 3, 0, object do $loop<i@> end",
    "for i@ in coroutine.wrap(function() for j = 1, 2 do tick() coroutine.yield(j) end end) do"
      .. " $loop<i@> end",
    "local n@ = 0 while n@ < 3 and $condition do n@ = n@ + 1 $loop end",
    "local n@ = 0 while true do n@ = n@ + 1 if n@ > $small then break end $loop end",
    "local n@ = 0 repeat n@ = n@ + 1 $loop until n@ > 2 or $condition",
    "local n@ = 0 repeat n@ = n@ + 1 local r@ = $int cells.f = function() return r@ end"
      .. " $loop<r@> until n@ > 2 or $condition<r@>",
    "local n@ = 0 ::again@:: n@ = n@ + 1 do $statements end if n@ < $small then goto again@ end",
    "emit((function(n) repeat n = n - 1 $opening_loop until n <= 0 return n end)($small))",
    "emit((function(n) while n > 0 do n = n - 1 $opening_loop end return n end)($small))",
    "local function r@(n) if n == 0 then $body end tick() return r@(n - 1) end emit(r@(3))",
    "local function r@(n) if n == 0 then $body end return 1 + r@(n - 1) end emit(r@(3))",
    "emit(select(2, pcall(function() $body end)))",
    "emit(select(2, pcall(function() local c@ <close> = object $doomed_body end)))",
    "drive(function(p@) $body<p@> end, 1000)",
    "drive(function(...) local c@ <close> = other $vararg_body end, $small)",
    "emit(pcall(string.gsub, 'ab', '.', function() $body end))",
  },
}

return grammar
