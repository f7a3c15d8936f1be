-- Sorting: table.sort calling back into Lua, a merge sort, and a binary heap.
local function merge_sort(items, spare, first, last)
  if first >= last then return end
  local middle = (first + last) // 2
  merge_sort(items, spare, first, middle)
  merge_sort(items, spare, middle + 1, last)
  local left, right = first, middle + 1
  for i = first, last do
    if right > last or (left <= middle and items[left] <= items[right]) then
      spare[i], left = items[left], left + 1
    else
      spare[i], right = items[right], right + 1
    end
  end
  table.move(spare, first, last, first, items)
end

local function sift_down(heap, parent, size)
  while parent * 2 <= size do
    local child = parent * 2
    if child < size and heap[child] < heap[child + 1] then child = child + 1 end
    if heap[parent] >= heap[child] then return end
    heap[parent], heap[child] = heap[child], heap[parent]
    parent = child
  end
end

local function heap_sort(items)
  for parent = #items // 2, 1, -1 do sift_down(items, parent, #items) end
  for size = #items, 2, -1 do
    items[1], items[size] = items[size], items[1]
    sift_down(items, 1, size - 1)
  end
end

local function by_rank(a, b)
  if a.score ~= b.score then return a.score > b.score end
  return a.name < b.name
end

local SIZE = 58000
math.randomseed(6)
local players, merged, heaped = {}, {}, {}
for i = 1, SIZE do
  players[i] = { name = "player" .. i, score = math.random(5000) }
  merged[i], heaped[i] = math.random(1 << 30), math.random(1 << 30)
end
table.sort(players, by_rank)
merge_sort(merged, {}, 1, SIZE)
heap_sort(heaped)

local checksum = 0
for i = 1, SIZE do
  checksum = (checksum * 31 + #players[i].name + merged[i] + heaped[i]) % 1000000007
end
print(checksum)
