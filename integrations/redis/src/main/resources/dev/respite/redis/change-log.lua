-- Both scripts start with this. KEYS[1] is the change log: a stream whose ids are "<epoch>-<number>".
-- The epoch is the time at which the stream was begun, so a reader that meets another knows that data was lost.
local LOG, LOG_LIFE, LOG_LENGTH = KEYS[1], 600000, 10000

-- A key of another type would fail every script, and so keep the store away from Redis for good.
local function requireType(key, wanted)
  local found = redis.call('TYPE', key).ok
  if found ~= wanted and found ~= 'none' then redis.call('DEL', key) end
end

local function keepFor(key, millis)
  if redis.call('PTTL', key) < tonumber(millis) then redis.call('PEXPIRE', key, millis) end
end

-- The id of the last entry. Begins the log if there is none.
local function logHead()
  requireType(LOG, 'stream')
  local last = redis.call('XREVRANGE', LOG, '+', '-', 'COUNT', 1)[1]
  local id = last and last[1]
  if not id then
    local time = redis.call('TIME')
    id = redis.call('XADD', LOG, string.format('%s%06d-0', time[1], time[2]), 'begun', '')
  end
  if redis.call('PTTL', LOG) < LOG_LIFE / 2 then redis.call('PEXPIRE', LOG, LOG_LIFE) end
  return id
end
