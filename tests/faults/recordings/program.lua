local ms = require "moonscope"

local function half(n)
  if n % 2 == 0 then
    return n // 2
  end
  return { n }
end

local function unused() end

local _ <close> = ms.span("work")
ms.mark("begun")
for n = 1, 5 do half(n) end
return unused
