package dev.respite.examples.scheduler;

import dev.respite.platform.Platforms;
import dev.respite.testkit.SettableClock;
import dev.respite.testkit.SimulatedLinkedIn;
import dev.respite.testkit.SimulatedMeta;
import dev.respite.testkit.SimulatedPinterest;
import dev.respite.testkit.SimulatedTikTok;
import dev.respite.testkit.SimulatedX;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** Gives the {@link Scheduler} a day's posts for five simulated platforms, each with its default limits. */
@Command(name = "scheduler", description = "Publishes for 1,000 accounts over a simulated day.")
public final class SimulatedDay implements Callable<Integer> {
    private static final Instant MIDNIGHT = Instant.parse("2026-03-10T00:00:00Z");
    private static final int ACCOUNTS_PER_NETWORK = 200;
    private static final int POSTS_PER_ACCOUNT = 4;
    private static final int BULK_IMPORT_EVERY = 50;

    private final SettableClock clock = SettableClock.at(MIDNIGHT);
    private final Random random = new Random(1);
    private final Report report = new Report(clock);
    private final Scheduler scheduler = new Scheduler(clock, report);

    @Override
    public Integer call() throws SQLException {
        plan(Network.of(Platforms.X, "https://api.x.com/2/tweets", new SimulatedX(clock)), 160);
        plan(Network.of(Platforms.META, "https://graph.facebook.com/me/feed", new SimulatedMeta(clock)), 160);
        plan(Network.of(Platforms.LINKEDIN, "https://api.linkedin.com/rest/posts", new SimulatedLinkedIn(clock)), 160);
        plan(Network.of(Platforms.PINTEREST, "https://api.pinterest.com/v5/pins", new SimulatedPinterest(clock)), 160);
        String videos = "https://open.tiktokapis.com/v2/post/publish/video/init/";
        plan(Network.of(Platforms.TIKTOK, videos, new SimulatedTikTok(clock)), 20);

        scheduler.runAll();

        report.print(System.out, MIDNIGHT);
        return report.isEachPublishedOnce() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** Every account posts a few times, and one in fifty also imports more posts at once than the platform takes. */
    private void plan(Network network, int bulkImport) {
        for (int i = 0; i < ACCOUNTS_PER_NETWORK; i++) {
            String account = network.guard().name() + "-" + i;
            for (int n = 0; n < POSTS_PER_ACCOUNT; n++) {
                schedule(new Post(network, account, account + " post " + n), onTheHour());
            }
            if (i % BULK_IMPORT_EVERY == 0) {
                Instant due = onTheHour();
                for (int n = 0; n < bulkImport; n++) {
                    schedule(new Post(network, account, account + " import " + n), due);
                }
            }
        }
    }

    private void schedule(Post post, Instant due) {
        report.planned(post);
        scheduler.schedule(post, due);
    }

    /** People pick round times, from 07:00 to 21:00. */
    private Instant onTheHour() {
        return MIDNIGHT.plus(Duration.ofHours(random.nextInt(7, 22)));
    }
}
