-- `random_numbers(seed)` returns a function from n to a number in 1..n: SplitMix64, so the same
-- on every interpreter, and apart from math.random.
return function(seed)
  local state = seed
  return function(n)
    state = state + 0x9e3779b97f4a7c15
    local z = (state ~ state >> 30) * 0xbf58476d1ce4e5b9
    z = (z ~ z >> 27) * 0x94d049bb133111eb
    return ((z ~ z >> 31) >> 1) % n + 1
  end
end
