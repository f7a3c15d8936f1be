-- Float arithmetic on table fields: planets around a star, by leapfrog integration.
local STEPS, STEP_TIME = 42000, 0.001
local sqrt = math.sqrt

local bodies = { { x = 0.0, y = 0.0, z = 0.0, vx = 0.0, vy = 0.0, vz = 0.0, mass = 1000.0 } }
for planet = 1, 7 do
  local radius, angle = 4.0 * planet, 2.4 * planet
  local speed = sqrt(bodies[1].mass / radius)
  bodies[#bodies + 1] = {
    x = radius * math.cos(angle), y = radius * math.sin(angle), z = 0.1 * planet,
    vx = -speed * math.sin(angle), vy = speed * math.cos(angle), vz = 0.0, mass = 0.01 * planet,
  }
end

local function attract(a, b, time)
  local dx, dy, dz = b.x - a.x, b.y - a.y, b.z - a.z
  local squared = dx * dx + dy * dy + dz * dz
  local pull = time / (squared * sqrt(squared))
  local on_a, on_b = pull * b.mass, pull * a.mass
  a.vx, a.vy, a.vz = a.vx + dx * on_a, a.vy + dy * on_a, a.vz + dz * on_a
  b.vx, b.vy, b.vz = b.vx - dx * on_b, b.vy - dy * on_b, b.vz - dz * on_b
end

local function advance(time)
  for i = 1, #bodies do
    for j = i + 1, #bodies do attract(bodies[i], bodies[j], time) end
  end
  for _, body in ipairs(bodies) do
    body.x = body.x + body.vx * time
    body.y = body.y + body.vy * time
    body.z = body.z + body.vz * time
  end
end

for _ = 1, STEPS do advance(STEP_TIME) end

local energy = 0.0
for _, body in ipairs(bodies) do
  energy = energy + 0.5 * body.mass * (body.vx ^ 2 + body.vy ^ 2 + body.vz ^ 2)
end
print(("%.9f"):format(energy))
