-- Protected calls and errors: transactions that are validated, and rolled back when they fail.
local TRANSFERS, ACCOUNTS = 500000, 50

local balances = {}
for account = 1, ACCOUNTS do balances[account] = 1000 end

local Transaction = {
  __close = function(self, failure)
    if failure then balances[self.account] = self.balance end
  end,
}

local function check_account(account)
  if not balances[account] then error("no such account: " .. account, 0) end
end

local function withdraw(account, amount)
  balances[account] = balances[account] - amount
  if balances[account] < 0 then error({ code = "overdrawn", by = -balances[account] }) end
end

local function transfer(from, to, amount)
  check_account(from)
  local _ <close> = setmetatable({ account = from, balance = balances[from] }, Transaction)
  withdraw(from, amount)
  assert(pcall(check_account, to))
  balances[to] = balances[to] + amount
end

local function classify(failure)
  return type(failure) == "table" and failure.code or "invalid"
end

math.randomseed(7)
local outcomes = { done = 0, overdrawn = 0, invalid = 0 }
for attempt = 1, TRANSFERS do
  local amount = attempt % 40 ~= 0 and math.random(600) or nil
  local ok, reason = xpcall(transfer, classify,
    math.random(ACCOUNTS + 5), math.random(ACCOUNTS + 5), amount)
  local outcome = ok and "done" or reason
  outcomes[outcome] = outcomes[outcome] + 1
end
print(outcomes.done, outcomes.overdrawn, outcomes.invalid, balances[1])
