package dev.millrace.spring.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.StreamsStores;
import dev.millrace.spring.query.PeerDesk;
import dev.millrace.spring.query.PeerServletFilter;
import dev.millrace.spring.query.PeerWebFilter;
import dev.millrace.spring.query.Peers;
import dev.millrace.spring.query.RoutedStores;
import dev.millrace.spring.query.RunningStores;
import dev.millrace.spring.query.UnavailableStoreAdvice;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerSslBundle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/** Adds {@code StreamsStores}, and in a web service the calls between instances. */
@AutoConfiguration(after = StreamsAutoConfiguration.class)
@ConditionalOnBean(StreamsInstances.class)
public final class StreamsQueryAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean
    StreamsStores streamsStores(Topologies topologies, StreamsInstances instances, ObjectProvider<Peers> peers) {
        return new RoutedStores(topologies::all, new RunningStores(instances), peers.getIfAvailable());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication
    static class Web {
        @Bean
        UnavailableStoreAdvice streamsUnavailableStoreAdvice() {
            return new UnavailableStoreAdvice();
        }

        @Bean
        PeerDesk streamsPeerDesk(Topologies topologies, StreamsInstances instances) {
            return new PeerDesk(topologies::all, new RunningStores(instances));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(Ssl.class)
    static class Servlet {
        /** The web server makes its filters before other beans, so the desk is left until a call comes. */
        @Bean
        PeerServletFilter streamsPeerFilter(ObjectProvider<PeerDesk> desk) {
            return new PeerServletFilter(SingletonSupplier.of(desk::getObject));
        }

        @Bean
        Peers streamsPeers(Environment environment, ObjectProvider<SslBundles> bundles) {
            return ServerSettings.peers(environment, "server.servlet.context-path", bundles.getIfAvailable());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnClass(Ssl.class)
    static class Reactive {
        @Bean
        PeerWebFilter streamsPeerFilter(PeerDesk desk) {
            return new PeerWebFilter(desk);
        }

        @Bean
        Peers streamsPeers(Environment environment, ObjectProvider<SslBundles> bundles) {
            return ServerSettings.peers(environment, "spring.webflux.base-path", bundles.getIfAvailable());
        }
    }

    /** A class of its own, since Boot's web server module is optional. */
    private static final class ServerSettings {
        private ServerSettings() {}

        static Peers peers(Environment environment, String contextPathKey, @Nullable SslBundles bundles) {
            Binder binder = Binder.get(environment);
            Ssl ssl = binder.bind("server.ssl", Ssl.class).orElse(null);
            boolean isTls = ssl != null && ssl.isEnabled();
            Peers peers = new Peers(
                    binder.bind(contextPathKey, String.class).orElseGet(() -> ""),
                    isTls ? WebServerSslBundle.get(ssl, bundles) : null);
            String bundle = isTls ? requireNonNull(ssl).getBundle() : null;
            if (bundles != null && StringUtils.hasText(bundle)) {
                bundles.addBundleUpdateHandler(bundle, peers::renew);
            }
            return peers;
        }
    }
}
