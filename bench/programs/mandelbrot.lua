-- Float arithmetic in registers: the tightest loop here, where dispatch is nearly all the work.
local SIZE, LIMIT = 530, 200

local function escape_time(real, imaginary)
  local x, y = 0.0, 0.0
  for step = 1, LIMIT do
    local xx, yy = x * x, y * y
    if xx + yy > 4.0 then return step end
    x, y = xx - yy + real, 2.0 * x * y + imaginary
  end
  return LIMIT
end

local total = 0
for row = 0, SIZE - 1 do
  for column = 0, SIZE - 1 do
    total = total + escape_time(3.0 * column / SIZE - 2.0, 3.0 * row / SIZE - 1.5)
  end
end
print(total)
