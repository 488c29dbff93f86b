-- SPDX-License-Identifier: MIT
-- Each round compiles a new loop into pages that have already run.
local util = require("jit.util")
local ROUNDS, STEPS = 20, 20000

local compiled = 0
jit.attach(function(event, trace)
  if event == "stop" and #util.tracemc(trace) > 0 then
    compiled = compiled + 1
  end
end, "trace")

local LOOP = "local sum = 0; for i = 1, %d do sum = sum + i * %d end; return sum"
local total = 0
for round = 1, ROUNDS do
  total = total + loadstring(LOOP:format(STEPS, round))()
end
print(("total=%.0f compiled=%d"):format(total, compiled))
