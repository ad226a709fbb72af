package dev.respite;

import dev.respite.limit.Block;

/**
 * The call was not sent, or the platform refused it, so it is safe to send again at {@code block().retryAt()}. The
 * exception has no cause, since a client's own exception may hold a token.
 */
public final class BlockedException extends RuntimeException {
    private static final long serialVersionUID = 2L;

    private static final String BUDGET = "budget.";

    private final Block block;

    public BlockedException(Block block) {
        super(block + remedy(block.rule()));
        this.block = block;
    }

    private static String remedy(String rule) {
        return rule.startsWith(BUDGET)
                ? ". If the app is allowed more, set budget(\"" + rule.substring(BUDGET.length()) + "\", limit)"
                : "";
    }

    public Block block() {
        return block;
    }
}
