-- Sets and publishes each entry that still has the value expected, and returns what each one was.
-- KEYS: holds, expiries. ARGV[3] is the channel; then come field, expected value, new value and expiry for each entry.
requireEpoch()
local found, latest = {}, 0
for i = 4, #ARGV, 4 do
  local field, value, expiry = ARGV[i], ARGV[i + 2], tonumber(ARGV[i + 3])
  -- Only ASCII is sure to come back from the caller unchanged, so that an unreadable entry can be replaced.
  local stored = string.gsub(redis.call('HGET', KEYS[1], field) or '', '[\128-\255]', '?')
  if stored == ARGV[i + 1] then
    redis.call('HSET', KEYS[1], field, value)
    redis.call('ZADD', KEYS[2], expiry, field)
    local change = redis.call('HINCRBY', KEYS[1], 'changes', 1)
    redis.call('PUBLISH', ARGV[3], table.concat({epoch, change, field, value}, ' '))
    latest = math.max(latest, expiry)
  end
  found[#found + 1] = stored
end
keepUntil(KEYS[1], latest)
keepUntil(KEYS[2], latest)
return found
