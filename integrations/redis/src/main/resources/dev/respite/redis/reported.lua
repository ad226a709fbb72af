-- As ReportedCounter, which explains it. Calls in flight are kept for each instance, so that they can die with it.
local reported = {}
local WINDOW = {'limit', 'remaining', 'period', 'lastTake', 'earliestReset', 'resetAt', 'since', 'learned',
  'stated', 'stragglers', 'stragglingUntil'}
local STRAGGLING = 1000
local MEMORY = 15 * 60000
local own = 'flying:' .. instance

function reported.load(count)
  local fields = loadFields(count)
  count.exists = count.resetAt and count.resetAt + MEMORY > now
  for _, name in ipairs(WINDOW) do count[name] = count.exists and assert(count[name]) or 0 end
  count.flying = {[own] = 0}
  for _, field in ipairs(fields) do
    local other = string.match(field, '^flying:(.*)')
    if other then
      local alive = field == own or (tonumber(redis.call('ZSCORE', KEYS[2], other)) or 0) > now
      count.flying[field] = count.exists and alive and count[field] or 0
    end
  end
end

local function inFlight(count)
  if now >= count.resetAt and now >= count.lastTake + LEASE then return 0 end
  local sum = 0
  for _, cost in pairs(count.flying) do sum = sum + cost end
  return sum
end

local function stragglers(count)
  return now < count.stragglingUntil and count.stragglers or 0
end

local function forget(count)
  count.limit, count.remaining, count.resetAt = 0, 0, 0
end

local function roll(count)
  if now >= count.resetAt and count.limit > 0 and count.learned == 0 then
    forget(count)
  elseif now >= count.resetAt and count.limit > 0 then
    if inFlight(count) == 0 then
      for field in pairs(count.flying) do count.flying[field] = 0 end
    end
    count.since, count.resetAt, count.remaining, count.learned = count.resetAt, now + count.period, count.limit, 0
  end
end

local function learn(count, reading, straggler)
  if reading.resetAt <= now then return end
  roll(count)
  local assumed = count.learned == 0
  local fromLastWindow = reading.sentAt < count.since and reading.earliest < count.since
  if fromLastWindow or (not assumed and reading.resetAt <= count.earliestReset) then return end
  if assumed or reading.earliest >= count.resetAt then
    count.remaining, count.earliestReset, count.resetAt = reading.remaining, reading.earliest, reading.resetAt
    count.learned = 1
  else
    local drop = count.remaining - reading.remaining
    count.remaining = math.min(count.remaining, reading.remaining)
    if straggler then
      count.stragglers = math.min(stragglers(count) + math.max(drop, reading.cost), count.limit - count.remaining)
      count.stragglingUntil = now + STRAGGLING
    end
    count.earliestReset = math.max(count.earliestReset, reading.earliest)
    count.resetAt = math.min(count.resetAt, reading.resetAt)
  end
  local stated = reading.limit > 0 and reading.limit >= reading.remaining
  count.stated = stated and 1 or 0
  count.limit = stated and reading.limit or math.max(count.limit, reading.remaining + math.max(1, reading.cost))
  count.period = reading.period > 0 and reading.period or math.max(count.period, reading.resetAt - now)
end

function reported.fitsAt(count, charge)
  local left = now >= count.resetAt and count.limit or count.remaining
  local need = math.min(needed(charge, count.limit), count.limit)
  local spare = left - inFlight(count) - need
  if need == 0 or spare >= stragglers(count) then return FITS end
  return left < need and count.resetAt or spare < 0 and AWAITS_REPLY or count.stragglingUntil
end

function reported.take(count, charge)
  roll(count)
  count.flying[own], count.lastTake = count.flying[own] + charge.cost, now
  redis.call('ZADD', KEYS[2], now + LEASE, instance)
  keepUntil(KEYS[2], now + LEASE)
end

function reported.settle(count, receipt)
  if receipt.taken then count.flying[own] = math.max(0, count.flying[own] - receipt.cost) end
  if receipt.reading then
    learn(count, receipt.reading, not receipt.taken)
  elseif receipt.outcome == 'COUNTED' and receipt.sentAt >= count.since then
    count.remaining = math.max(0, count.remaining - receipt.cost)
    if count.learned == 0 and count.stated == 0 then forget(count) end
  end
end

function reported.restore(count, tally)
  if tally.reading then learn(count, tally.reading) end
  count.flying[own], count.lastTake = tally.flying, math.max(count.lastTake, tally.lastTake)
end

function reported.level(count)
  local over = now >= count.resetAt
  return (over and 0 or count.limit - count.remaining) + inFlight(count), count.limit, over and 0 or count.resetAt
end

function reported.save(count)
  saveFields(count, WINDOW)
  for field, cost in pairs(count.flying) do
    if cost > 0 then redis.call('HSET', count.key, field, cost) else redis.call('HDEL', count.key, field) end
  end
  return count.resetAt + MEMORY
end
