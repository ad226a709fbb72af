-- As Counters: one step for all counts at once. Returns six numbers for each, which CountState names.
requireEpoch()
local kinds = {SLIDING = sliding, DAILY = daily, REPORTED = reported}
local counts, fits = {}, true

for i, item in ipairs(items) do
  local kind, key, log = kinds[item.type], KEYS[2 * i + 1], KEYS[2 * i + 2]
  local count = {key = key, log = log}
  if not pcall(kind.load, count, item) then
    redis.call('DEL', key, log)
    count = {key = key, log = log, unreadable = 1}
    kind.load(count, item)
  end
  count.fitsAt = (step == 'PEEK' or step == 'TAKE') and kind.fitsAt(count, item) or FITS
  counts[i], fits = count, fits and count.fitsAt == FITS
end

local change = fits and ({TAKE = 'take', FORCE = 'take', SETTLE = 'settle', RESTORE = 'restore'})[step]
local states = {}
for i, count in ipairs(counts) do
  local kind = kinds[items[i].type]
  if change then kind[change](count, items[i]) end
  if change or count.changed then
    local expiry = kind.save(count)
    if expiry > now then
      keepUntil(count.key, expiry)
      if kind == sliding then keepUntil(count.log, expiry) end
    else
      redis.call('DEL', count.key, count.log)
    end
  end
  local used, limit, resetAt = kind.level(count)
  states[i] = {count.fitsAt, used, limit, resetAt, count.id or 0, count.unreadable or 0}
end
return states
