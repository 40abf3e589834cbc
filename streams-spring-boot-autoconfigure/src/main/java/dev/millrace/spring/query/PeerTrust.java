package dev.millrace.spring.query;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.springframework.boot.ssl.SslBundle;

/**
 * Decides whether a TLS server is an instance of this service. One that proves the key of a certificate of our own web
 * server is, at any address, since a service's certificate seldom names its instances. Any other is checked as usual:
 * against the bundle's trust store or the JVM's, and against its address.
 */
final class PeerTrust extends X509ExtendedTrustManager {
    /** Those from before a renewal stay, since instances do not renew at the same moment. */
    private final Set<Certificate> own = ConcurrentHashMap.newKeySet();

    private volatile SslBundle bundle;

    PeerTrust(SslBundle bundle) {
        this.bundle = bundle;
        renew(bundle);
    }

    void renew(SslBundle renewed) {
        try {
            KeyStore keys = renewed.getStores().getKeyStore();
            if (keys != null) {
                for (String alias : Collections.list(keys.aliases())) {
                    if (keys.isKeyEntry(alias) && keys.getCertificate(alias) != null) {
                        own.add(keys.getCertificate(alias));
                    }
                }
            }
        } catch (GeneralSecurityException e) {
            throw unusable(e);
        }
        bundle = renewed;
    }

    /** It offers the web server's own key to a server that asks for a client's. */
    SSLContext newContext() {
        try {
            SSLContext context = SSLContext.getInstance(bundle.getProtocol());
            context.init(bundle.getManagers().getKeyManagers(), new TrustManager[] {this}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw unusable(e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        if (own.contains(chain[0])) {
            chain[0].checkValidity();
        } else {
            usual().checkServerTrusted(chain, type, engine);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        usual().checkServerTrusted(chain, type, socket);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        usual().checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        usual().checkClientTrusted(chain, type, engine);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        usual().checkClientTrusted(chain, type, socket);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        usual().checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return usual().getAcceptedIssuers();
    }

    private X509ExtendedTrustManager usual() {
        return (X509ExtendedTrustManager) bundle.getManagers().getTrustManagers()[0];
    }

    private static IllegalStateException unusable(GeneralSecurityException cause) {
        return new IllegalStateException("The keys under server.ssl cannot be used to call other instances.", cause);
    }
}
