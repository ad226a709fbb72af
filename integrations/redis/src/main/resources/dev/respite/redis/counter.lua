-- What the three kinds of count share. KEYS: holds, instances, then each count's hash and log.
-- ARGV[6] is a JSON array with one object for each count.
local step, instance, LEASE, items = ARGV[3], ARGV[4], tonumber(ARGV[5]), cjson.decode(ARGV[6])
local FITS, AWAITS_REPLY = 0, -1

local function needed(charge, limit)
  return charge.cost == 0 and 0 or charge.cost + math.floor(limit * charge.reserve / 100)
end

local function loadFields(count)
  local stored, names = redis.call('HGETALL', count.key), {}
  for i = 1, #stored, 2 do
    count[stored[i]], names[#names + 1] = assert(tonumber(stored[i + 1])), stored[i]
  end
  return names
end

local function saveFields(count, names)
  local fields = {}
  for i, name in ipairs(names) do fields[2 * i - 1], fields[2 * i] = name, count[name] end
  redis.call('HSET', count.key, unpack(fields))
end
