-- Allocation and collection: a persistent search tree that keeps some of its old versions.
local INSERTIONS, KEYS, KEPT = 26000, 20000, 200

local function insert(node, key, value)
  if not node then
    return { key = key, value = value }
  elseif key < node.key then
    return {
      key = node.key, value = node.value, left = insert(node.left, key, value), right = node.right,
    }
  elseif key > node.key then
    return {
      key = node.key, value = node.value, left = node.left, right = insert(node.right, key, value),
    }
  end
  return { key = key, value = value, left = node.left, right = node.right }
end

local function weigh(node)
  if not node then return 0 end
  return node.value[1] + #node.value[2] + weigh(node.left) + weigh(node.right)
end

math.randomseed(2)
local history, tree = {}, nil
for version = 1, INSERTIONS do
  tree = insert(tree, math.random(KEYS), { version, "revision " .. version })
  history[version % KEPT + 1] = tree
end
print(weigh(tree), weigh(history[KEPT // 2]))
