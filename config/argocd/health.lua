-- Health check for DataSource, SyncJob and SyncSchedule. Uses no Lua standard library.
local status = obj.status or {}
if status.observedGeneration ~= obj.metadata.generation then
  return {status = "Progressing", message = "Waiting for the operator to read the spec."}
end

local holding = {}
for _, condition in ipairs(status.conditions or {}) do
  if condition.status == "True" then
    holding[condition.type] = condition
  end
end

local health = "Progressing"
-- A running job with a failed table (TableFailed) needs manual intervention.
if holding.Stalled or status.reason == "TableFailed" then
  health = "Degraded"
elseif holding.Ready then
  health = "Healthy"
elseif status.phase == "Suspended" then
  -- Suspended blocks later sync waves, which suits a SyncJob. A suspended SyncSchedule is Healthy, like a CronJob.
  health = obj.kind == "SyncSchedule" and "Healthy" or "Suspended"
end

local message = status.reason .. ": " .. status.message
if holding.RetentionLow then
  message = message .. " " .. holding.RetentionLow.message
end
return {status = health, message = message}
