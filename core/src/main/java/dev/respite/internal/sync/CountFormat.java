package dev.respite.internal.sync;

import dev.respite.internal.state.Climb;
import dev.respite.internal.state.ColdStart;
import dev.respite.internal.state.Count;
import dev.respite.internal.state.DailyTotal;
import dev.respite.internal.state.Demand;
import dev.respite.internal.state.Flight;
import dev.respite.internal.state.LearnedRate;
import dev.respite.internal.state.Numbers;
import dev.respite.internal.state.Outsider;
import dev.respite.internal.state.ReportedWindow;
import dev.respite.internal.state.SlidingLog;
import dev.respite.internal.state.Spending;
import dev.respite.internal.state.TenantUse;
import dev.respite.internal.state.Usage;
import dev.respite.internal.state.WindowShape;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** The part of {@link RowFormat} that stores a count: a letter for its type, and then its components in order. */
final class CountFormat {
    private CountFormat() {}

    static void write(DataOutput out, Count count) throws IOException {
        switch (count) {
            case SlidingLog log -> {
                begin(out, 'S', log);
                writeSpending(out, log.spent());
                out.writeLong(log.latency());
            }
            case DailyTotal daily -> {
                begin(out, 'D', daily);
                writeSpending(out, daily.spent());
                writeFlight(out, daily.flight());
                out.writeLong(daily.spentLimit());
                Fields.writeOptional(
                        out, daily.refusal(), refusal -> Fields.writeLongs(out, refusal.midnight(), refusal.passed()));
            }
            case ReportedWindow window -> {
                Outsider outsider = window.shape().outsider();
                begin(out, outsider.equals(Outsider.NONE) ? 'R' : 'O', window);
                if (!outsider.equals(Outsider.NONE)) {
                    out.writeInt(outsider.units());
                    out.writeInt(outsider.windows());
                }
                writeWindow(out, window);
            }
            case Usage usage -> {
                begin(out, 'U', usage);
                writeUsage(out, usage);
            }
            case LearnedRate rate -> {
                double slowedInVain = rate.climb().slowedInVain();
                char type = slowedInVain > 0 ? 'V' : rate.numbers().needLanes() ? 'N' : 'L';
                begin(out, type, rate);
                if (type == 'V') {
                    out.writeDouble(slowedInVain);
                }
                writeRate(out, rate, type != 'L');
            }
            case ColdStart cold -> {
                begin(out, 'C', cold);
                writeFlight(out, cold.flight());
            }
            case TenantUse use -> {
                begin(out, 'T', use);
                Fields.writeLongs(out, use.windowStart(), use.expiresAt(), use.used(), use.asked());
                out.writeBoolean(use.overShare());
            }
            case Demand demand -> {
                begin(out, 'M', demand);
                writeDemand(out, demand);
            }
        }
    }

    private static void begin(DataOutput out, char type, Count count) throws IOException {
        out.writeByte(type);
        out.writeUTF(count.name());
    }

    static Count read(DataInput in) throws IOException {
        int type = in.readByte();
        String name = Fields.readName(in);
        return switch (type) {
            case 'S' -> new SlidingLog(name, readSpending(in), in.readLong());
            case 'D' ->
                new DailyTotal(
                        name,
                        readSpending(in),
                        readFlight(in),
                        in.readLong(),
                        in.readBoolean() ? new DailyTotal.Refusal(in.readLong(), in.readLong()) : null);
            case 'R' -> readWindow(in, name, Outsider.NONE);
            case 'O' -> readWindow(in, name, new Outsider(in.readInt(), in.readInt()));
            case 'U' -> readUsage(in, name);
            case 'L', 'N' -> readRate(in, type == 'N', 0);
            case 'V' -> readRate(in, true, in.readDouble());
            case 'C' -> new ColdStart(readFlight(in));
            case 'T' ->
                new TenantUse(name, in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readBoolean());
            case 'M' -> readDemand(in, name);
            default -> throw new IOException("Unknown type of count");
        };
    }

    private static void writeWindow(DataOutput out, ReportedWindow window) throws IOException {
        WindowShape shape = window.shape();
        out.writeInt(shape.size());
        out.writeBoolean(shape.sizeStated());
        out.writeLong(shape.period());
        out.writeBoolean(shape.periodStated());
        out.writeBoolean(shape.aligned());
        out.writeInt(shape.lag());
        out.writeUTF(window.source().name());
        out.writeInt(window.reported());
        out.writeInt(window.counted());
        out.writeBoolean(window.contested());
        Fields.writeLongs(out, window.earliestReset(), window.resetAt(), window.answeredAt());
        writeFlight(out, window.flight());
    }

    private static ReportedWindow readWindow(DataInput in, String name, Outsider outsider) throws IOException {
        return new ReportedWindow(
                name,
                new WindowShape(
                        in.readInt(),
                        in.readBoolean(),
                        in.readLong(),
                        in.readBoolean(),
                        in.readBoolean(),
                        in.readInt(),
                        outsider),
                ReportedWindow.Source.valueOf(in.readUTF()),
                in.readInt(),
                in.readInt(),
                in.readBoolean(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                readFlight(in));
    }

    private static void writeUsage(DataOutput out, Usage usage) throws IOException {
        out.writeBoolean(usage.appWide());
        out.writeInt(usage.percent());
        Fields.writeLongs(out, usage.period(), usage.readAt(), usage.lastTake(), usage.limit());
        out.writeInt(usage.unexplained().points());
        out.writeLong(usage.unexplained().until());
        writeSpending(out, usage.answered());
        writeFlight(out, usage.flight());
    }

    private static Usage readUsage(DataInput in, String name) throws IOException {
        return new Usage(
                name,
                in.readBoolean(),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                new Usage.Unexplained(in.readInt(), in.readLong()),
                readSpending(in),
                readFlight(in));
    }

    private static void writeRate(DataOutput out, LearnedRate rate, boolean withLanes) throws IOException {
        Climb climb = rate.climb();
        for (Climb.Stretch stretch : List.of(climb.measured(), climb.current())) {
            out.writeDouble(stretch.calls());
            out.writeDouble(stretch.millis());
        }
        out.writeDouble(climb.refusedPace());
        out.writeLong(climb.credit());
        out.writeDouble(rate.nextAt());
        Fields.writeLongs(out, rate.firstRefusedAt(), rate.refusedAt(), rate.pausedUntil());
        writeNumbers(out, rate.numbers(), withLanes);
        writeFlight(out, rate.flight());
    }

    private static void writeNumbers(DataOutput out, Numbers numbers, boolean withLanes) throws IOException {
        if (!withLanes) {
            Fields.writeLongs(out, numbers.served(), numbers.issued(), numbers.keptFrom(), numbers.keptUntil());
            return;
        }
        Fields.writeLongs(out, numbers.served(), numbers.opened(), numbers.keptFrom(), numbers.keptUntil());
        out.writeInt(numbers.step());
        Fields.writeList(out, numbers.lanes(), lane -> {
            out.writeUTF(lane.tenant());
            Fields.writeLongs(out, lane.stride(), lane.served(), lane.issued(), lane.shift());
        });
    }

    private static LearnedRate readRate(DataInput in, boolean hasLanes, double slowedInVain) throws IOException {
        return new LearnedRate(
                new Climb(
                        new Climb.Stretch(in.readDouble(), in.readDouble()),
                        new Climb.Stretch(in.readDouble(), in.readDouble()),
                        in.readDouble(),
                        in.readLong(),
                        slowedInVain),
                in.readDouble(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                hasLanes
                        ? readNumbers(in)
                        : Numbers.inOneLane(in.readLong(), in.readLong(), in.readLong(), in.readLong(), 1),
                readFlight(in));
    }

    private static Numbers readNumbers(DataInput in) throws IOException {
        return new Numbers(
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readInt(),
                Fields.readList(
                        in,
                        () -> new Numbers.Lane(
                                in.readUTF(), in.readLong(), in.readLong(), in.readLong(), in.readLong())));
    }

    private static void writeDemand(DataOutput out, Demand demand) throws IOException {
        Fields.writeLongs(out, demand.start(), demand.end());
        out.writeDouble(demand.weight());
        out.writeDouble(demand.lastWeight());
        Fields.writeLongs(out, demand.modest(), demand.lastModest());
        Fields.writeList(out, demand.backlogs(), backlog -> {
            out.writeUTF(backlog.tenant());
            out.writeDouble(backlog.weight());
            Fields.writeLongs(out, backlog.waiting(), backlog.used(), backlog.seenAt());
        });
    }

    private static Demand readDemand(DataInput in, String name) throws IOException {
        return new Demand(
                name,
                in.readLong(),
                in.readLong(),
                in.readDouble(),
                in.readDouble(),
                in.readLong(),
                in.readLong(),
                Fields.readList(
                        in,
                        () -> new Demand.Backlog(
                                in.readUTF(), in.readDouble(), in.readLong(), in.readLong(), in.readLong())));
    }

    static void writeSpending(DataOutput out, Spending spending) throws IOException {
        Fields.writeList(
                out, spending.cells(), cell -> Fields.writeLongs(out, cell.until(), cell.instance(), cell.units()));
    }

    static Spending readSpending(DataInput in) throws IOException {
        List<Spending.Cell> cells =
                Fields.readList(in, () -> new Spending.Cell(in.readLong(), in.readLong(), in.readLong()));
        return cells.isEmpty() ? Spending.NONE : new Spending(cells);
    }

    private static void writeFlight(DataOutput out, Flight flight) throws IOException {
        writeSpending(out, flight.calls());
    }

    private static Flight readFlight(DataInput in) throws IOException {
        Spending calls = readSpending(in);
        return calls.cells().isEmpty() ? Flight.NONE : new Flight(calls);
    }
}
