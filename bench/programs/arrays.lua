-- Integer loops over arrays: a sieve, a matrix product, edit distance and a CRC.
local function count_primes(limit)
  local composite, count = {}, 0
  for n = 1, limit do composite[n] = false end
  for n = 2, limit do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return count
end

local function random_array(length, largest)
  local array = {}
  for i = 1, length do array[i] = math.random(0, largest) end
  return array
end

local function trace_of_square(size)
  local matrix, square = {}, {}
  for i = 1, size do matrix[i] = random_array(size, 99) end
  local trace = 0
  for i = 1, size do
    local row, result = matrix[i], {}
    for j = 1, size do
      local sum = 0
      for k = 1, size do sum = sum + row[k] * matrix[k][j] end
      result[j] = sum
    end
    square[i] = result
    trace = trace + square[i][i]
  end
  return trace
end

local function edit_distance(a, b)
  local previous, current = {}, {}
  for j = 1, #b + 1 do previous[j] = j - 1 end
  for i = 1, #a do
    current[1] = i
    for j = 1, #b do
      local best = previous[j] + (a[i] == b[j] and 0 or 1)
      if previous[j + 1] + 1 < best then best = previous[j + 1] + 1 end
      if current[j] + 1 < best then best = current[j] + 1 end
      current[j + 1] = best
    end
    previous, current = current, previous
  end
  return previous[#b + 1]
end

local function crc32(bytes)
  local crc = 0xFFFFFFFF
  for i = 1, #bytes do
    crc = crc ~ bytes[i]
    for _ = 1, 8 do crc = (crc >> 1) ~ (0xEDB88320 & -(crc & 1)) end
  end
  return crc ~ 0xFFFFFFFF
end

math.randomseed(1)
print(count_primes(1000000), trace_of_square(200),
  edit_distance(random_array(1300, 3), random_array(1300, 3)), crc32(random_array(250000, 255)))
