-- KEYS: the log, the app's index of listed rows, and the rows. A stored row is its version in 8 bytes, then its value.
-- ARGV: the channel, the app, the length of a row's name before its key, and then for each row: the version expected,
-- what to store (nothing for a check), its time to live, and the letters L for listed and A for announced.
-- Returns nothing if it wrote, and otherwise what each row holds.
local INDEX, channel, app, keyStart = KEYS[2], ARGV[1], ARGV[2], ARGV[3] + 1
local ABSENT = string.rep('\0', 8)

local rows = redis.call('MGET', unpack(KEYS, 3))
for i, row in ipairs(rows) do
  local version = row and #row >= 8 and string.sub(row, 1, 8) or ABSENT
  if version ~= ARGV[4 * i] then return rows end
end

local now, epoch, number
for i = 1, #rows do
  local name, row, life, flags = KEYS[i + 2], ARGV[4 * i + 1], ARGV[4 * i + 2], ARGV[4 * i + 3]
  if row ~= '' then redis.call('SET', name, row, 'PX', life) end
  if string.find(flags, 'L') then
    if not now then
      now = redis.call('TIME')[1] * 1000
      requireType(INDEX, 'zset')
      redis.call('ZREMRANGEBYSCORE', INDEX, '-inf', now - 1000)
    end
    redis.call('ZADD', INDEX, now + life, string.sub(name, keyStart))
    keepFor(INDEX, life)
  end
  if string.find(flags, 'A') then
    if not epoch then epoch, number = string.match(logHead(), '(%d+)-(%d+)') end
    number = number + 1
    local id = string.format('%s-%d', epoch, number)
    redis.call('XADD', LOG, 'MAXLEN', '~', LOG_LENGTH, id, 'app', app, 'key', string.sub(name, keyStart), 'row', row)
  end
end
-- Only wakes the readers. One that misses this finds the entries within a second.
if epoch then redis.pcall('PUBLISH', channel, '') end
return {}
