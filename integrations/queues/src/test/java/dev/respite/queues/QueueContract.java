package dev.respite.queues;

import static java.net.http.HttpResponse.BodyHandlers.ofString;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.Steps;
import dev.respite.UnknownOutcomeException;
import dev.respite.http.Call;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What every queue must do, with the real library and one worker an instance. A payload is an account and its texts,
 * such as {@code "ann one two"}. The server gives each text the id {@code id-<text>}, and is sent {@code <text><parent's id>}.
 */
abstract class QueueContract {
    private final List<String> received = new CopyOnWriteArrayList<>();
    private final Map<String, Supplier<Response>> firstAnswers = new ConcurrentHashMap<>();
    private final CompletableFuture<Response> lateAnswer = new CompletableFuture<>();
    private final LoopbackServer server = LoopbackServer.start(request -> {
        String text = request.body().split("<", -1)[0];
        Supplier<Response> special = firstAnswers.remove(text);
        received.add(request.body());
        return special == null ? Response.of(201, "id-" + text) : special.get();
    });

    private final Store store = Store.inMemory();
    private final List<Block> blocks = new CopyOnWriteArrayList<>();
    private final List<Duration> waits = new CopyOnWriteArrayList<>();
    private final List<UnknownOutcomeException> unknown = new CopyOnWriteArrayList<>();
    private final Plug plug = new Plug();
    private Duration timeout = ofHours(1);

    final List<AutoCloseable> running = new ArrayList<>();

    /** Starts an instance, which reaches the storage through the plug. */
    abstract void start(Guard guard, Work work, Plug plug) throws Exception;

    /** Schedules a job for now. Its payload is its id too. */
    abstract void schedule(String payload) throws Exception;

    /** When the queue will run the job, if it is waiting. */
    abstract Optional<Instant> dueAt(String payload) throws Exception;

    /** How many failures the queue has counted against the job. */
    abstract int failures(String payload) throws Exception;

    abstract boolean isFinished(String payload) throws Exception;

    /** Runs a job that has failed once more, as the queue's retry or an operator would. */
    abstract void runAgain(String payload) throws Exception;

    /** How long after its turn a job is scheduled for. */
    Duration lead() {
        return Duration.ZERO;
    }

    @AfterEach
    void stop() throws Exception {
        lateAnswer.complete(Response.of(201, "late"));
        plug.restore();
        for (AutoCloseable instance : running) {
            instance.close();
        }
        server.close();
    }

    Guard guard() {
        return Guard.builder(Platforms.X)
                .store(store)
                .maxWait(ofHours(3))
                .listener(new GuardListener() {
                    @Override
                    public void onHeldBack(Block block) {
                        blocks.add(block);
                    }

                    @Override
                    public void onWaited(Duration time) {
                        waits.add(time);
                    }
                })
                .build();
    }

    private Guard startInstance(Plug link) throws Exception {
        Guard guard = guard();
        HttpClient http = guard.wrap(HttpClient.newHttpClient());
        start(guard, (payload, steps) -> publish(http, payload, steps), link);
        return guard;
    }

    private void publish(HttpClient http, String payload, Steps steps) throws Exception {
        List<String> words = List.of(payload.split(" "));
        Call call = Call.of("POST", server.uri("/2/tweets")).account(words.get(0));
        try {
            steps.reserve(nCopies(words.size() - 1, call));
            for (String text : words.subList(1, words.size())) {
                HttpRequest request = HttpRequest.newBuilder(call.uri())
                        .POST(HttpRequest.BodyPublishers.ofString(
                                steps.last() == null ? text : text + "<" + steps.last()))
                        .timeout(timeout)
                        .build();
                steps.send(call, () -> http.send(request, ofString()), HttpResponse::body);
            }
        } catch (UnknownOutcomeException e) {
            unknown.add(e);
            throw e;
        }
    }

    static void await(Callable<Boolean> condition) {
        Awaitility.await().pollInterval(ofMillis(20)).atMost(ofSeconds(60)).until(condition);
    }

    private void awaitParked(String payload) {
        await(() ->
                dueAt(payload).filter(Instant.now().plus(ofHours(1))::isBefore).isPresent());
    }

    private static Response tooMany(int seconds) {
        return Response.of(429, "").withHeader("Retry-After", "" + seconds);
    }

    @Test
    void aHeldJobIsScheduledForItsTurnWithNoRetrySpentAndTheWorkerGoesOn() throws Exception {
        startInstance(plug);
        firstAnswers.put("refused", () -> tooMany(7200));

        schedule("ann refused");
        awaitParked("ann refused");
        schedule("ann held");
        awaitParked("ann held");
        schedule("bob free");
        await(() -> isFinished("bob free"));

        assertThat(received).containsExactly("refused", "free");
        assertThat(blocks).hasSize(1);
        assertThat(dueAt("ann held")).contains(blocks.get(0).retryAt().plus(lead()));
        assertThat(failures("ann refused") + failures("ann held")).isZero();
        assertThat(waits).isEmpty();
    }

    @Test
    void aThreadThatIsRefusedMidwayResumesAtItsTurn() throws Exception {
        startInstance(plug);
        firstAnswers.put("two", () -> tooMany(1));

        schedule("ann one two three");
        await(() -> isFinished("ann one two three"));

        assertThat(received).containsExactly("one", "two<id-one", "two<id-one", "three<id-two");
        assertThat(blocks).as("runs that came before their turn").isEmpty();
        assertThat(waits).isEmpty();
    }

    @Test
    void aReleaseWakesThatBlocksJobsInTheOrderOfTheirTurns() throws Exception {
        Guard guard = startInstance(plug);
        guard.hold(Scope.account("ann"), Instant.now().plus(ofHours(2)));
        guard.hold(Scope.account("bob"), Instant.now().plus(ofHours(2)));
        List<String> texts =
                IntStream.range(0, 5).mapToObj(i -> "post" + (9 - i)).toList();
        schedule("bob stays");
        for (String text : texts) {
            schedule("ann " + text);
            awaitParked("ann " + text);
        }

        guard().release(Scope.account("ann"));

        await(() -> received.size() == texts.size());
        assertThat(received).isEqualTo(texts);
        assertThat(blocks)
                .filteredOn(block -> "bob".equals(block.scope().account()))
                .hasSize(1);
    }

    @Test
    void aJobThatIsOnItsWayBackIntoTheQueueAtTheReleaseIsWokenToo() throws Exception {
        Guard guard = startInstance(plug);
        guard.hold(Scope.app(), Instant.now().plus(ofHours(2)));
        guard.addListener(new GuardListener() {
            @Override
            public void onHeldBack(Block block) {
                guard.release(Scope.app());
                Awaitility.await().pollDelay(ofMillis(300)).until(() -> true);
            }
        });

        schedule("ann one");

        await(() -> isFinished("ann one"));
        assertThat(received).containsExactly("one");
    }

    @Test
    void aStepThatTimedOutIsNotSentAgain() throws Exception {
        timeout = ofSeconds(2);
        startInstance(plug);
        firstAnswers.put("one", lateAnswer::join);

        schedule("ann one two");
        await(() -> failures("ann one two") == 1);
        runAgain("ann one two");

        await(() -> unknown.size() == 2);
        assertThat(unknown.get(0)).hasCauseInstanceOf(HttpTimeoutException.class);
        assertThat(received).containsExactly("one");
    }

    @Test
    void aStepThatWasOnItsWayWhenItsInstanceDiedIsNotSentAgain() throws Exception {
        startInstance(plug);
        firstAnswers.put("two", lateAnswer::join);
        schedule("ann one two three");
        await(() -> received.size() == 2);

        plug.pull();
        startInstance(new Plug());

        await(() -> unknown.size() == 1);
        assertThat(unknown.get(0)).hasNoCause();
        assertThat(unknown.get(0).results()).containsExactly("id-one");
        assertThat(received).containsExactly("one", "two<id-one");
    }

    @Test
    void aJobThatFailedResumesAtTheStepThatWasTurnedDown() throws Exception {
        startInstance(plug);
        firstAnswers.put("two", () -> Response.of(401, "{}"));

        schedule("ann one two");
        await(() -> failures("ann one two") == 1);
        runAgain("ann one two");

        await(() -> isFinished("ann one two"));
        assertThat(received).containsExactly("one", "two<id-one", "two<id-one");
    }
}
