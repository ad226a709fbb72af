-- As DailyCounter.
local daily = {}

function daily.load(count, charge)
  loadFields(count)
  if charge.resetAt > (count.resetAt or 0) then
    -- The id tells a count that was lost and begun again from the one before it.
    local time = redis.call('TIME')
    count.used, count.restored, count.resetAt, count.id = 0, 0, charge.resetAt, time[1] * 1000000 + time[2]
  end
  assert(count.used and count.restored and count.id)
end

function daily.fitsAt(count, charge)
  local fits = charge.limit == 0 or charge.cost == 0 or count.used + needed(charge, charge.limit) <= charge.limit
  return fits and FITS or count.resetAt
end

function daily.take(count, charge)
  count.used = count.used + charge.cost
end

function daily.settle(count, receipt)
  if receipt.outcome == 'NOT_SENT' and receipt.resetAt == count.resetAt then
    count.used = math.max(0, count.used - receipt.cost)
  end
end

-- Of a count that was lost, the highest total that any instance saw comes back, once.
function daily.restore(count, tally)
  if tally.resetAt ~= count.resetAt then return end
  if tally.id == count.id then
    count.used = math.max(count.used, tally.seen)
  elseif tally.seen > count.restored then
    count.used, count.restored = count.used + tally.seen - count.restored, tally.seen
  end
  count.used = math.max(0, count.used + tally.unshared)
end

function daily.level(count)
  return count.used, 0, count.resetAt
end

function daily.save(count)
  saveFields(count, {'used', 'resetAt', 'restored', 'id'})
  return count.resetAt
end
