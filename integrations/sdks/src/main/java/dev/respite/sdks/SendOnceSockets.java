package dev.respite.sdks;

import dev.respite.spi.Connections;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/**
 * Keeps {@link HttpsURLConnection} from sending a write twice. After a dropped connection it silently repeats the request
 * on a new socket, which it has to ask this factory for, and the factory refuses while a reply is awaited. At any other time
 * it gives the sockets of the JVM's default factory.
 *
 * <p>Streaming the body would stop the repeat too. But then the JDK spends a millisecond on testing a pooled connection
 * before each POST, and throws away the body of a 401.
 */
final class SendOnceSockets extends SSLSocketFactory {
    private static final ScopedValue<Boolean> AWAITING_REPLY = ScopedValue.newInstance();

    /** Keep one for many requests, since the JDK pools connections by their factory. */
    SendOnceSockets() {}

    /**
     * Sends a write, and follows no redirect.
     *
     * @param receive asks the connection for its reply, which is when the JDK sends what it has buffered
     */
    <T> T send(HttpsURLConnection connection, byte[] body, ScopedValue.CallableOp<T, IOException> receive)
            throws IOException {
        connection.setSSLSocketFactory(this);
        connection.setInstanceFollowRedirects(false);
        try {
            connection.connect();
        } catch (IOException e) {
            Connections.markUnsent(e);
            throw e;
        }
        connection.getOutputStream().write(body);
        return ScopedValue.where(AWAITING_REPLY, true).call(receive);
    }

    private SSLSocketFactory unlessRepeating() throws IOException {
        if (AWAITING_REPLY.isBound()) {
            throw new IOException("The connection broke during a write, which may have taken effect");
        }
        return sockets();
    }

    /** Asked for each time, since an application may set it after the guard is installed. */
    private static SSLSocketFactory sockets() {
        return HttpsURLConnection.getDefaultSSLSocketFactory();
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        if (AWAITING_REPLY.isBound()) {
            // The JDK has opened it for the repeat, and would leave it open.
            plain.close();
        }
        return unlessRepeating().createSocket(plain, host, port, autoClose);
    }

    @Override
    public Socket createSocket() throws IOException {
        return unlessRepeating().createSocket();
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return unlessRepeating().createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return unlessRepeating().createSocket(host, port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return unlessRepeating().createSocket(host, port, localHost, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        return unlessRepeating().createSocket(host, port, localHost, localPort);
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return sockets().getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return sockets().getSupportedCipherSuites();
    }
}
