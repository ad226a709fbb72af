-- Every script starts with this. KEYS[1] is the app's hash of holds, which also has the epoch.
-- ARGV[1] is the epoch that the caller knows, and ARGV[2] the time on the guard's clock.
local epoch, now = ARGV[1], tonumber(ARGV[2])

-- Keys outlive their content by a minute, for instances whose clocks run behind.
local function keepUntil(key, instant)
  local ttl = instant - now + 60000
  if ttl > 0 and redis.call('PTTL', key) < ttl then redis.call('PEXPIRE', key, ttl) end
end

-- A caller that knows another epoch must first restore what Redis has lost.
local function requireEpoch()
  if redis.call('HGET', KEYS[1], 'epoch') ~= epoch then error({err = 'LOST Redis has lost its data'}) end
end
