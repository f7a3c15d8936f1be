-- Calls: Fibonacci, Takeuchi, Ackermann and a backtracking search.
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local function takeuchi(x, y, z)
  if y >= x then return z end
  return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y))
end

local function ackermann(m, n)
  if m == 0 then return n + 1 end
  if n == 0 then return ackermann(m - 1, 1) end
  return ackermann(m - 1, ackermann(m, n - 1))
end

local function is_safe(queens, row, column)
  for earlier = 1, row - 1 do
    local other = queens[earlier]
    if other == column or math.abs(other - column) == row - earlier then return false end
  end
  return true
end

local function count_placements(queens, row, size)
  if row > size then return 1 end
  local total = 0
  for column = 1, size do
    if is_safe(queens, row, column) then
      queens[row] = column
      total = total + count_placements(queens, row + 1, size)
    end
  end
  return total
end

print(fibonacci(33), takeuchi(24, 16, 8), ackermann(3, 7), count_placements({}, 1, 9))
