-- Methods, inheritance and metamethods: the update loop of a small game.
local FRAMES, ACTORS, ARENA = 1800, 300, 100

local function class(parent)
  local new = setmetatable({}, parent)
  new.__index = new
  return new
end

local Vector = class()

function Vector.new(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return Vector.new(a.x + b.x, a.y + b.y) end
function Vector:is_outside() return self.x < 0 or self.x > ARENA or self.y < 0 or self.y > ARENA end
function Vector:reverse() self.x, self.y = -self.x, -self.y end

local Actor = class()

function Actor:new()
  return setmetatable({
    position = Vector.new(math.random(ARENA), math.random(ARENA)),
    velocity = Vector.new(math.random(-3, 3), math.random(-3, 3)),
    health = 100,
    score = 0,
  }, self)
end

function Actor:is_alive() return self.health > 0 end
function Actor:armour() return self.health // 50 end
function Actor:hurt(damage) self.health = self.health - math.max(damage - self:armour(), 0) end
function Actor:on_wall() self.velocity:reverse() end

function Actor:update()
  self.position = self.position + self.velocity
  if self.position:is_outside() then self:on_wall() end
  if not self:is_alive() then self.health = 100 end
end

local Fighter = class(Actor)

function Fighter:strength() return 3 + self.score % 3 end

function Fighter:update(neighbour)
  Actor.update(self)
  neighbour:hurt(self:strength())
  if not neighbour:is_alive() then self.score = self.score + 1 end
end

local Knight = class(Fighter)

function Knight:armour() return Fighter.armour(self) + 1 end

function Knight:on_wall()
  Fighter.on_wall(self)
  self:hurt(5)
end

math.randomseed(3)
local kinds, actors = { Actor, Fighter, Knight }, {}
for i = 1, ACTORS do actors[i] = kinds[math.random(#kinds)]:new() end
for _ = 1, FRAMES do
  for i, actor in ipairs(actors) do actor:update(actors[i % ACTORS + 1]) end
end

local checksum = 0
for _, actor in ipairs(actors) do
  checksum = checksum + actor.score + actor.health + actor.position.x
end
print(checksum)
