#!lua flags=allow-oom
-- Takes an agenda's oldest members that are due, by putting them off until the lease ends. It passes
-- over the turns named last, each by its member and its time.
-- Answers with the agenda's next time, and then each member taken, with its time and its caller.
local agenda, callers = unpack(KEYS)
local now, lease_end, most = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])

local passed = {}
for index = 4, #ARGV do passed[ARGV[index]] = true end

local answer = {false}
local first = redis.call('ZRANGE', agenda, 0, most + #ARGV - 3, 'WITHSCORES')
for index = 1, #first, 2 do
  local member, time = first[index], tonumber(first[index + 1])
  if not passed[string.format('%s %d', member, time)] then
    if time > now or #answer > most then
      answer[1] = math.min(time, answer[1] or time)
      break
    end
    redis.call('ZADD', agenda, ARGV[2], member)
    answer[1] = lease_end
    answer[#answer + 1] = {member, time, redis.call('HGET', callers, member) or ''}
  end
end
return answer
