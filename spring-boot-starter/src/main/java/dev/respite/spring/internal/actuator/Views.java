package dev.respite.spring.internal.actuator;

import dev.respite.Guard;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.WaitingLine;
import dev.respite.platform.Scope;
import dev.respite.spring.internal.Guards;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Blocks, budgets and lines as plain maps, which every version of Jackson writes alike. */
final class Views {
    /** A platform of many servers or routes can have many app-wide blocks. */
    private static final int HEALTH_BLOCKS = 20;

    private Views() {}

    /** For each app, the app-wide blocks that end last. */
    static Map<String, Object> health(Guards guards) {
        Map<String, Object> apps = new TreeMap<>();
        for (Guard guard : guards.all()) {
            List<Block> blocks = guard.blocks(Scope::isAppWide);
            List<Block> longest = blocks.subList(Math.max(0, blocks.size() - HEALTH_BLOCKS), blocks.size());
            apps.put(
                    guard.name(),
                    Map.of(
                            "total",
                            blocks.size(),
                            "blocks",
                            longest.stream().map(Views::of).toList()));
        }
        return apps;
    }

    static Map<String, Object> of(Block block) {
        Map<String, Object> view = of(block.scope());
        view.put("kind", block.kind().name());
        view.put("until", block.until().toString());
        view.put("rule", block.rule());
        view.put("basis", block.basis().name());
        return view;
    }

    static Map<String, Object> of(Allowance allowance) {
        Map<String, Object> view = of(allowance.scope());
        view.put("budget", allowance.budget());
        view.put("used", allowance.used());
        allowance.limit().ifPresent(limit -> view.put("limit", limit));
        allowance.left().ifPresent(left -> view.put("left", left));
        allowance.resetsAt().ifPresent(reset -> view.put("resetsAt", reset.toString()));
        return view;
    }

    static Map<String, Object> of(WaitingLine line) {
        Map<String, Object> view = of(line.scope());
        view.put("length", line.length());
        view.put("endsAt", line.endsAt().toString());
        return view;
    }

    /** The result of a hold or a release, and whether it reaches other instances. */
    static Map<String, Object> change(Guard guard, String name, Object result) {
        Map<String, Object> view = new LinkedHashMap<>();
        boolean shared = guard.isShared();
        view.put(name, result);
        view.put("shared", shared);
        if (!shared) {
            view.put("note", "This applies to this instance only: its store is in memory, or unavailable");
        }
        return view;
    }

    private static Map<String, Object> of(Scope scope) {
        Map<String, Object> view = new LinkedHashMap<>();
        if (scope.account() != null) {
            view.put("account", scope.account());
        }
        if (scope.tenant() != null) {
            view.put("tenant", scope.tenant());
        }
        view.put("bucket", scope.bucket());
        return view;
    }
}
