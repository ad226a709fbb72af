package dev.respite.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The self-signed certificate of every HTTPS {@link LoopbackServer}, for 127.0.0.1 and localhost. It is made once in
 * each JVM, so that no private key ships in a jar.
 */
public final class LoopbackCertificate {
    private static final String PASSWORD = "loopback";
    private static final String KEYTOOL_OPTIONS = "-genkeypair -alias loopback -keyalg EC -dname CN=localhost"
            + " -ext san=ip:127.0.0.1,dns:localhost -startdate -1d -validity 365 -storepass " + PASSWORD;

    private static @Nullable Trust trust;

    private record Trust(SSLContext context, X509TrustManager manager) {}

    private LoopbackCertificate() {}

    /** A context that trusts this certificate and no other, so a client that has it cannot reach a real platform. */
    public static SSLContext sslContext() {
        return trust().context;
    }

    /** The trust manager of {@link #sslContext()}, which OkHttp asks for beside the socket factory. */
    public static X509TrustManager trustManager() {
        return trust().manager;
    }

    private static synchronized Trust trust() {
        try {
            if (trust == null) {
                trust = trustIn(generate());
            }
            return trust;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot make a certificate with the JDK's keytool", e);
        }
    }

    private static Trust trustIn(KeyStore store) throws GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trusted.getTrustManagers(), null);
        return new Trust(context, (X509TrustManager) trusted.getTrustManagers()[0]);
    }

    /** The JDK has no public API that signs a certificate. */
    private static KeyStore generate() throws IOException, GeneralSecurityException {
        Path folder = Files.createTempDirectory("respite-loopback");
        Path file = folder.resolve("key.p12");
        try {
            List<String> command = new ArrayList<>();
            command.add(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
            command.addAll(List.of(KEYTOOL_OPTIONS.split(" ")));
            command.addAll(List.of("-keystore", file.toString()));
            Process keytool =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
            if (keytool.onExit().join().exitValue() != 0) {
                throw new IOException(output.strip());
            }
            return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        } finally {
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }
}
