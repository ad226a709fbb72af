package dev.respite.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real nginx on a free loopback port, which passes calls on to a server of yours as fast as {@code limit_req} allows. */
public final class NginxServer implements AutoCloseable {

    private final ServerProcess process = new ServerProcess("nginx", "KILL");
    private final int port = ServerProcess.freePort();

    private NginxServer() {}

    /**
     * Starts one that allows no burst, and waits until it listens.
     *
     * @param refusal the status of a call that comes too soon; nginx's own default is 503
     */
    public static NginxServer start(LoopbackServer upstream, int callsASecond, int refusal) {
        Path program = program().orElseThrow(() -> new IllegalStateException("nginx is not installed"));
        NginxServer server = new NginxServer();
        try {
            Path directory = server.process.directory();
            Path file = Files.writeString(
                    directory.resolve("nginx.conf"),
                    configuration(callsASecond, server.port, refusal, upstream.uri("/")));
            server.process.start(
                    List.of(program.toString(), "-p", directory.toString(), "-c", file.toString()), "[notice]");
            return server;
        } catch (IOException e) {
            server.close();
            throw new UncheckedIOException(e);
        }
    }

    public static boolean isInstalled() {
        return program().isPresent();
    }

    private static Optional<Path> program() {
        return ServerProcess.find("nginx", Stream.of(Path.of("/usr/sbin")));
    }

    public URI uri(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    @Override
    public void close() {
        process.close();
    }

    private static String configuration(int callsASecond, int port, int refusal, URI upstream) {
        return """
            daemon off;
            master_process off;
            pid nginx.pid;
            error_log stderr notice;
            events {}
            http {
              access_log off;
              client_body_temp_path body;
              proxy_temp_path proxy;
              fastcgi_temp_path fastcgi;
              uwsgi_temp_path uwsgi;
              scgi_temp_path scgi;
              limit_req_zone $binary_remote_addr zone=callers:1m rate=%dr/s;
              server {
                listen 127.0.0.1:%d;
                location / {
                  limit_req zone=callers;
                  limit_req_status %d;
                  proxy_pass %s;
                }
              }
            }
            """.formatted(callsASecond, port, refusal, upstream);
    }
}
