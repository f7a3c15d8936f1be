-- Closures and upvalues: lazy iterator chains, and expressions compiled to trees of closures.
local function range(last)
  local n = 0
  return function()
    n = n + 1
    if n <= last then return n end
  end
end

local function map(source, transform)
  return function()
    local value = source()
    return value and transform(value)
  end
end

local function filter(source, accept)
  return function()
    for value in source do
      if accept(value) then return value end
    end
  end
end

local function fold(source, total, combine)
  for value in source do total = combine(total, value) end
  return total
end

local operators = {
  function(left, right) return function(x) return left(x) + right(x) end end,
  function(left, right) return function(x) return left(x) - right(x) end end,
  function(left, right) return function(x) return left(x) * right(x) % 1009 end end,
}

local function random_expression(depth)
  if depth > 0 then
    local operator = operators[math.random(#operators)]
    return operator(random_expression(depth - 1), random_expression(depth - 1))
  elseif math.random(2) == 1 then
    return function(x) return x end
  end
  local constant = math.random(100)
  return function() return constant end
end

math.randomseed(4)
local checksum = 0
for round = 1, 24000 do
  local inputs = filter(range(40), function(n) return (n + round) % 3 ~= 0 end)
  checksum = fold(map(inputs, random_expression(3)), checksum, function(total, value)
    return (total * 31 + value) % 1000003
  end)
end
print(checksum)
