package io.tablestoresync.emulator.ram;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tablestoresync.emulator.ApiCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A RAM policy of plain Allow statements, evaluated by the documented rule for actions and resources. */
public record Policy(String name, List<Grant> grants) {
    /** One action on one resource. Both may contain wildcards. */
    public record Grant(String policy, String action, String resource) {}

    public static Policy parse(String name, String json) {
        JsonObject document = JsonParser.parseString(json).getAsJsonObject();
        checkArgument(document.get("Version").getAsString().equals("1"), "%s: Version must be 1", name);
        List<Grant> grants = new ArrayList<>();
        for (JsonElement element : document.getAsJsonArray("Statement")) {
            JsonObject statement = element.getAsJsonObject();
            checkArgument(
                    statement.keySet().equals(Set.of("Effect", "Action", "Resource"))
                            && statement.get("Effect").getAsString().equals("Allow"),
                    "%s: only statements that allow a list of actions on a list of resources are emulated",
                    name);
            for (JsonElement action : statement.getAsJsonArray("Action")) {
                statement
                        .getAsJsonArray("Resource")
                        .forEach(resource -> grants.add(new Grant(name, action.getAsString(), resource.getAsString())));
            }
        }
        return new Policy(name, List.copyOf(grants));
    }

    /** The emulator has no region or account. A call without a table name applies to all tables. */
    public Stream<Grant> findGrants(ApiCall call) {
        // The RAM action of this call differs from its path, and tunnels are authorized per instance.
        boolean listsTunnels = call.getOperation().equals("tunnel/list");
        String action = "ots:" + (listsTunnels ? "ListTunnel" : call.getOperation());
        String resource = "acs:ots:*:*:instance/" + call.getInstance()
                + (listsTunnels ? "" : "/table/" + (call.getTable().isEmpty() ? "*" : call.getTable()));
        return grants.stream().filter(grant -> matches(grant.action(), action) && matches(grant.resource(), resource));
    }

    private static boolean matches(String pattern, String text) {
        return text.matches(
                Splitter.on('*').splitToStream(pattern).map(Pattern::quote).collect(Collectors.joining(".*")));
    }
}
