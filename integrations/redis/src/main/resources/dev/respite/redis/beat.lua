-- An instance's heartbeat. KEYS: holds, expiries, instances. ARGV[1] is the epoch to begin if there is none.
local channel, instance, lease, most = ARGV[3], ARGV[4], tonumber(ARGV[5]), ARGV[6]

-- A key of another type would fail every script, and so keep the store away from Redis for good.
local unreadable = 0
for i, wanted in ipairs({'hash', 'zset', 'zset'}) do
  local found = redis.call('TYPE', KEYS[i]).ok
  if found ~= wanted and found ~= 'none' then unreadable = unreadable + redis.call('DEL', KEYS[i]) end
end

local function isWhole(text)
  local number = tonumber(text)
  return number and number >= 0 and number <= 2 ^ 53 and string.format('%.0f', number) == text
end

local state = redis.call('HMGET', KEYS[1], 'epoch', 'changes')
if not (isWhole(state[1]) and isWhole(state[2])) then
  state = {epoch, '0'}
  redis.call('HSET', KEYS[1], 'epoch', epoch, 'changes', 0)
  redis.call('PUBLISH', channel, epoch .. ' 0')
end
keepUntil(KEYS[1], now + lease)

redis.call('ZREMRANGEBYSCORE', KEYS[3], '-inf', now)
redis.call('ZADD', KEYS[3], now + lease, instance)
keepUntil(KEYS[3], now + lease)

local expired = redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', now, 'LIMIT', 0, most)
if #expired > 0 then
  redis.call('HDEL', KEYS[1], unpack(expired))
  redis.call('ZREM', KEYS[2], unpack(expired))
end
return {tonumber(state[1]), tonumber(state[2]), #expired, unreadable}
