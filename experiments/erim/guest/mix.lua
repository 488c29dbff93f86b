-- Tables, closures, strings and the library's functions.
local sum = 0
for round = 1, SIZE do
  local words, counts = {}, {}
  for i = 1, 200 do
    words[i] = string.format("%x-%d", i * 7919 % 1009, round)
    counts[#words[i]] = (counts[#words[i]] or 0) + 1
  end
  table.sort(words, function(a, b) return a > b end)
  for digits in table.concat(words, " "):gmatch("%d+") do
    sum = (sum * 31 + tonumber(digits)) % 1000003
  end
  for i = 1, 2000 do sum = (sum + math.floor(math.sqrt(i)) + (counts[i % 8] or 0)) % 1000003 end
end
print(sum)
