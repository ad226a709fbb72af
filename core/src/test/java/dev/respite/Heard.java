package dev.respite;

import dev.respite.limit.Block;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Records a guard's events by name. */
final class Heard implements GuardListener {
    final List<String> events = new CopyOnWriteArrayList<>();
    final List<Block> blocks = new CopyOnWriteArrayList<>();

    @Override
    public void onBlockStarted(Block block) {
        add("started", block);
    }

    @Override
    public void onBlockEnded(Block block) {
        add("ended", block);
    }

    @Override
    public void onSent() {
        events.add("sent");
    }

    @Override
    public void onRefused(Block block) {
        add("refused", block);
    }

    @Override
    public void onHeldBack(Block block) {
        add("held", block);
    }

    @Override
    public void onWaited(Duration time) {
        events.add("waited " + time);
    }

    private void add(String event, Block block) {
        events.add(event);
        blocks.add(block);
    }
}
