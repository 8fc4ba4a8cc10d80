package io.tablestoresync.emulator.ram;

import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.Fault;
import io.tablestoresync.emulator.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Denies every call that no policy allows, and records the grants that allowed the other calls. */
public final class Permissions implements Fault {
    private final List<Policy> policies;
    private final Set<Policy.Grant> usedGrants = ConcurrentHashMap.newKeySet();
    private final Set<String> deniedCalls = ConcurrentHashMap.newKeySet();

    public Permissions(List<Policy> policies) {
        this.policies = List.copyOf(policies);
    }

    @Override
    public Outcome selectOutcome(ApiCall call) {
        Optional<Policy.Grant> grant =
                policies.stream().flatMap(policy -> policy.findGrants(call)).findFirst();
        if (grant.isPresent()) {
            usedGrants.add(grant.get());
            return Outcome.pass();
        }
        deniedCalls.add("%s on %s/%s".formatted(call.getOperation(), call.getInstance(), call.getTable()));
        return Outcome.error(403, "OTSNoPermissionAccess", "You have no permission to access the requested resource.");
    }

    /** Only the first grant that allows a call is recorded, so a redundant grant is never in the result. */
    public Set<Policy.Grant> getUsedGrants() {
        return Set.copyOf(usedGrants);
    }

    public Set<String> getDeniedCalls() {
        return Set.copyOf(deniedCalls);
    }
}
