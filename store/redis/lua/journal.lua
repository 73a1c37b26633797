#!lua
-- Appends lines to a journal whose tip is the expected one, and says so on its kind's channel.
local stream = KEYS[1]
local channel, id, version, head = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]

local tip = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
local tip_id, tip_head = '0-0', ''
if tip then tip_id, tip_head = tip[1], string.sub(tip[2][2], -66, -3) end
if tip_id ~= version .. '-0' or tip_head ~= head then
  -- A call whose connection broke is sent again. Its last line's hash covers all the others.
  local last = version + #ARGV - 4
  local found = redis.call('XRANGE', stream, last, last)[1]
  return found and found[2][2] == ARGV[#ARGV] and 'repeated' or 'conflict'
end

for index = 5, #ARGV do
  redis.call('XADD', stream, (version + index - 4) .. '-0', 'e', ARGV[index])
end
redis.pcall('PUBLISH', channel, id)
return 'appended'
