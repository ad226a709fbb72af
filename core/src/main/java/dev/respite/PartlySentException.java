package dev.respite;

import dev.respite.limit.Block;

/**
 * A guarded lambda made a write through a guarded client, and a later request in it was blocked. This is no
 * {@link BlockedException}, because repeating the lambda would repeat the write.
 */
public final class PartlySentException extends RuntimeException {
    private static final long serialVersionUID = 2L;

    private final Block block;

    public PartlySentException(Block block) {
        super("An earlier write of this lambda went through, and a later request was blocked: " + block);
        this.block = block;
    }

    /** What blocked the later request. */
    public Block block() {
        return block;
    }
}
