package dev.respite.stores;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A proxy on loopback in front of a server. */
final class TcpWire extends Wire {
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ServerSocket listener;
    private final int serverPort;

    TcpWire(String url, Duration timeout) {
        serverPort = URI.create(url.replaceFirst("^jdbc:", "")).getPort();
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inThread(this::accept);
        store = Backend.connect(url.replace(":" + serverPort, ":" + listener.getLocalPort()), timeout);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                inThread(() -> forward(client));
            } catch (IOException closed) {
                return;
            }
        }
    }

    private void forward(Socket client) {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            sockets.add(client);
            inThread(() -> copy(server, client, () -> {}));
            copy(client, server, requests::incrementAndGet);
        } catch (IOException serverIsDown) {
            // The client finds its connection closed.
        }
    }

    private void copy(Socket from, Socket to, Runnable eachRead) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[65_536];
            for (int n = from.getInputStream().read(buffer);
                    n > 0 && lets();
                    n = from.getInputStream().read(buffer)) {
                eachRead.run();
                to.getOutputStream().write(buffer, 0, n);
            }
        } catch (IOException oneEndHasGone) {
            // Both are closed by now.
        }
    }

    private static void inThread(Runnable task) {
        Thread thread = new Thread(task, "wire");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    void cut() {
        super.cut();
        sockets.forEach(TcpWire::close);
    }

    @Override
    public void close() {
        super.close();
        store.close();
        close(listener);
        cut();
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
