-- Recordings made by hand, so that tests know every number. The fields are recording.proto's.
local lu = require "luaunit"
local shell = require "support.shell"

local handmade = {}

local function varint(n)
  if n >> 7 == 0 then return string.char(n) end
  return string.char(n & 127 | 128) .. varint(n >> 7)
end

local function number(field, n) return varint(field << 3) .. varint(n or 0) end
local function fixed(field, n) return varint(field << 3 | 1) .. ("<i8"):pack(n or 0) end

local function bytes(field, ...)
  local content = table.concat({ ... })
  return varint(field << 3 | 2) .. varint(#content) .. content
end

local function each(list, encode)
  local parts = {}
  for i, item in ipairs(list or {}) do parts[i] = encode(item) end
  return table.concat(parts)
end

local function weight(field, w)
  return w and bytes(field, number(1, w[1]), number(2, w[2]), number(3, w[3])) or ""
end

-- Functions are { name, source, line }, nodes { parent, function, line }, label sets lists of
-- { key, value }, and samples { node, label set, { samples, amount, objects } }.
function handmade.profile(p)
  return bytes(7, number(1, p.mode), number(2, p.hz), number(3, p.interval), number(4, p.duration),
    each(p.functions, function(f)
      return bytes(5, number(1, f.kind or f[2] and 0 or 1), bytes(2, f[1]), bytes(3, f[2]),
        fixed(4, f.version), number(5, f[3]))
    end),
    each(p.nodes, function(n)
      return bytes(6, number(1, n[1]), number(2, n[2]), number(3, n[3]))
    end),
    each(p.label_sets, function(set)
      return bytes(7, each(set, function(l) return bytes(1, bytes(1, l[1]), bytes(2, l[2])) end))
    end),
    each(p.samples, function(s)
      return bytes(8, number(1, s[1]), number(2, s[2]), weight(3, s[3]))
    end),
    weight(9, p.dropped), weight(10, p.unplaced))
end

local KINDS = {
  span = 0, call = 1, gc = 2, suspended = 3, mark = 4, link_out = 5, link_in = 6,
  integer = 7, number = 8, boolean = 9, text = 10, unfinished = 16,
}

-- Below 128 ns each duration has a bucket of its own.
local function span_name(name)
  local total, longest = 0, 0
  for _, row in ipairs(name.took or {}) do total, longest = total + row[1] * row[2], row[1] end
  return bytes(2, bytes(1, name[1]), bytes(2, name[2]), number(5, total), number(6, longest),
    each(name.took, function(row) return number(3, row[1]) .. number(4, row[2]) end))
end

-- Names are { text, place, took = { { nanoseconds, count }... } }, and events
-- { kind, name from 0, track, depth, time, value }.
function handmade.timeline(t)
  return bytes(8, number(1, t.process), each(t.names, span_name), number(3, t.dropped),
    each(t.events, function(e)
      local value = e[1] == "number" and ("<i8"):unpack(("<d"):pack(e[6])) or e[6]
      return number(7, KINDS[e[1]]) .. number(8, e[2]) .. number(9, e[3]) .. number(10, e[4])
        .. fixed(11, e[5]) .. number(12, value)
    end),
    each(t.texts, function(text) return bytes(13, text) end))
end

-- Writes a recording that was started in `directory`, of these profiles and timelines.
function handmade.save(work, name, directory, ...)
  local kinds = 0
  for _, part in ipairs({ ... }) do kinds = kinds | (part:byte() >> 3 == 7 and 16 or 32) end
  work:write(name .. ".raw",
    table.concat({ number(1, 1), number(4, kinds), bytes(6, directory), ... }))
  local run = work:sh(("%s <%s.raw >%s"):format(shell.quote(os.getenv("SEAL")), name, name))
  lu.assertEquals(run.status, 0)
end

return handmade
