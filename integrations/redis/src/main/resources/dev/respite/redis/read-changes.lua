-- ARGV: the last id that the reader has seen, and how many entries it will take.
-- Returns the log's last id, and the entries from that seen one on. A read-only or full Redis can still be read.
pcall(logHead)
if redis.call('TYPE', LOG).ok ~= 'stream' then return {'0-0', {}} end
local last = redis.call('XREVRANGE', LOG, '+', '-', 'COUNT', 1)[1]
return {last and last[1] or '0-0', redis.call('XRANGE', LOG, ARGV[1], '+', 'COUNT', ARGV[2])}
