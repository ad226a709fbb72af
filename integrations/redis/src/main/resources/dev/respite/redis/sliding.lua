-- As SlidingCounter. The log orders "<instance>:<expiry>" by expiry; the hash has each one's cost, and their sum.
local sliding = {}

local function costOf(count, entry)
  return tonumber(redis.call('HGET', count.key, entry)) or 0
end

-- Sets this instance's cost at an expiry to what a function makes of it.
local function edit(count, expiry, change)
  local entry = instance .. ':' .. expiry
  local before = costOf(count, entry)
  local after = math.max(0, change(before))
  if after > 0 then
    redis.call('HSET', count.key, entry, after)
    redis.call('ZADD', count.log, expiry, entry)
  elseif before > 0 then
    redis.call('HDEL', count.key, entry)
    redis.call('ZREM', count.log, entry)
  end
  count.used = count.used + after - before
end

local function expiryAt(count, rank)
  return tonumber(redis.call('ZRANGE', count.log, rank, rank, 'WITHSCORES')[2]) or 0
end

function sliding.load(count)
  local used = redis.call('HGET', count.key, 'used')
  if used and redis.call('EXISTS', count.log) == 0 then
    redis.call('DEL', count.key)
    used = nil
  end
  count.used = assert(tonumber(used or 0))
  for _, entry in ipairs(redis.call('ZRANGEBYSCORE', count.log, '-inf', now)) do
    count.used = count.used - costOf(count, entry)
    redis.call('HDEL', count.key, entry)
    redis.call('ZREM', count.log, entry)
    count.changed = true
  end
end

function sliding.fitsAt(count, charge)
  local excess = charge.cost == 0 and 0 or count.used + needed(charge, charge.limit) - charge.limit
  local at, rank = FITS, 0
  while excess > 0 do
    local entry = redis.call('ZRANGE', count.log, rank, rank, 'WITHSCORES')
    if #entry == 0 then break end
    at, excess, rank = tonumber(entry[2]), excess - costOf(count, entry[1]), rank + 1
  end
  return at
end

function sliding.take(count, charge)
  edit(count, now + charge.period, function(cost) return cost + charge.cost end)
end

function sliding.settle(count, receipt)
  edit(count, receipt.sentAt + receipt.period, function(cost) return cost - receipt.cost end)
  if receipt.outcome ~= 'NOT_SENT' then
    edit(count, math.max(now, receipt.sentAt) + receipt.period, function(cost) return cost + receipt.cost end)
  end
end

function sliding.restore(count, tally)
  for _, own in ipairs(tally.log) do
    edit(count, own[1], function(cost) return math.max(cost, own[2]) end)
  end
end

function sliding.level(count)
  return count.used, 0, expiryAt(count, 0)
end

function sliding.save(count)
  redis.call('HSET', count.key, 'used', count.used)
  return expiryAt(count, -1)
end
