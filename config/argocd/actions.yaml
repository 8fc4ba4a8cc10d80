# Resource actions for SyncJob and SyncSchedule.
discovery.lua: |
  -- Argo CD reverts a field that Git sets, and reverting spec.rerun starts another run.
  local function inGit(path)
    for _, owner in ipairs(obj.metadata.managedFields or {}) do
      local fields = owner.manager == "argocd-controller" and owner.fieldsV1
      for _, name in ipairs(path) do
        fields = fields and fields["f:" .. name]
      end
      if fields then
        return true
      end
    end
    return false
  end

  local function action(displayName, icon, possible, path)
    return {displayName = displayName, iconClass = "fa fa-fw fa-" .. icon, disabled = not possible or inGit(path)}
  end

  local status = obj.status or {}
  local suspended = obj.spec.suspend == true
  local finished = status.completionTime ~= nil
  local actions = {
    suspend = action("Suspend", "pause", not (suspended or finished or obj.spec.skip), {"spec", "suspend"}),
    resume = action("Resume", "play", suspended, {"spec", "suspend"}),
  }
  if obj.kind == "SyncJob" then
    actions.rerun = action("Rerun", "redo", finished, {"spec", "rerun"})
  else
    actions.rerun = action("Rerun", "redo", status.phase == "Failed", {"spec", "template", "rerun"})
    actions["run-now"] = action("Run now", "bolt", status.cronJobName ~= nil,
      {"metadata", "annotations", "tablestoresync.io/run-now"})
  end
  return actions
definitions:
  - name: suspend
    action.lua: |
      obj.spec.suspend = true
      return obj
  - name: resume
    action.lua: |
      obj.spec.suspend = nil
      return obj
  - name: rerun
    action.lua: |
      local os = require("os")
      local spec = obj.spec.template or obj.spec
      spec.rerun = os.date("!%Y-%m-%dT%H:%M:%SZ")
      return obj
  - name: run-now
    action.lua: |
      local os = require("os")
      obj.metadata.annotations = obj.metadata.annotations or {}
      obj.metadata.annotations["tablestoresync.io/run-now"] = os.date("!%Y-%m-%dT%H:%M:%SZ")
      return obj
