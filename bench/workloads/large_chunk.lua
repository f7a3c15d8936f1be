-- Loads 40,000 functions of about 150 instructions each as one chunk, and runs 40 of them.
local FUNCTIONS, RUN_EVERY = 40000, 1000
local BODY = ("  if a > b then a = a - b else b = b - a + 1 end\n"):rep(16)

-- The text comes in pieces, so that the peak is the compiled code and not a copy of its source.
local pieces = coroutine.wrap(function()
  coroutine.yield("local module = {}\n")
  for n = 1, FUNCTIONS do
    coroutine.yield(("module[%d] = function(a, b)\n%s  return a + b\nend\n"):format(n, BODY))
  end
  coroutine.yield("return module\n")
end)

local module = assert(load(pieces, "=large"))()
local checksum = 0
for n = 1, FUNCTIONS, RUN_EVERY do checksum = checksum + module[n](n, 1000) end
print(checksum)
