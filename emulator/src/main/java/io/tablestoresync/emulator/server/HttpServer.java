package io.tablestoresync.emulator.server;

import com.google.common.net.InetAddresses;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.tablestoresync.emulator.ram.Sts;
import io.tablestoresync.emulator.service.ServiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens on one port and routes each request to the API, STS or the control endpoint. */
public final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
    private static final int THREAD_COUNT = 2;
    private static final int READ_BYTES = 256 * 1024;

    private final EventLoopGroup eventLoops = new MultiThreadIoEventLoopGroup(
            THREAD_COUNT, new DefaultThreadFactory("emulator", true), NioIoHandler.newFactory());
    private final Dispatcher dispatcher;
    private final Sts sts;
    private final BiFunction<HttpMethod, String, FullHttpResponse> control;
    private final @Nullable SslContext tls;
    private final String url;

    /**
     * Starts listening.
     *
     * @param control handles a method and a URI under {@code /control/}; may block
     */
    public HttpServer(
            InetSocketAddress address,
            @Nullable KeyManagerFactory keyManagers,
            List<String> tlsProtocols,
            Dispatcher dispatcher,
            Sts sts,
            BiFunction<HttpMethod, String, FullHttpResponse> control) {
        this.dispatcher = dispatcher;
        this.sts = sts;
        this.control = control;
        this.tls = keyManagers == null ? null : createTlsContext(keyManagers, tlsProtocols);
        ChannelFuture bindResult = new ServerBootstrap()
                .group(eventLoops)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(READ_BYTES))
                .childHandler(new Pipeline())
                .bind(address)
                .awaitUninterruptibly();
        if (!bindResult.isSuccess()) {
            close();
            throw new IllegalStateException(
                    "cannot listen on " + address + ": " + bindResult.cause().getMessage(), bindResult.cause());
        }
        int port = ((InetSocketAddress) bindResult.channel().localAddress()).getPort();
        url = (keyManagers == null ? "http://" : "https://") + InetAddresses.toUriString(address.getAddress()) + ":"
                + port;
    }

    public String getUrl() {
        return url;
    }

    @Override
    public void close() {
        eventLoops.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static SslContext createTlsContext(KeyManagerFactory keyManagers, List<String> protocols) {
        try {
            return SslContextBuilder.forServer(keyManagers).protocols(protocols).build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Pipeline extends ChannelInitializer<Channel> {
        @Override
        protected void initChannel(Channel channel) {
            if (tls != null) {
                channel.pipeline().addLast(new OptionalSslHandler(tls));
            }
            var codec = new HttpServerCodec(new HttpDecoderConfig().setMaxChunkSize(READ_BYTES));
            channel.pipeline().addLast(codec, new HttpServerKeepAliveHandler(), new Aggregator(), new Router());
        }
    }

    private final class Aggregator extends HttpObjectAggregator {
        Aggregator() {
            super(Request.MAX_BODY_BYTES);
        }

        @Override
        protected void handleOversizedMessage(ChannelHandlerContext context, HttpMessage oversized) {
            dispatcher.sendError(
                    new ServiceException(413, "OTSRequestBodyTooLarge", "The size of POST data is too large."),
                    new Connection(context.channel()));
        }
    }

    private final class Router extends SimpleChannelInboundHandler<FullHttpRequest> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            var connection = new Connection(context.channel());
            HttpMethod method = request.method();
            String uri = request.uri();
            if (request.decoderResult().isFailure()) {
                connection.reset();
            } else if (uri.startsWith("/?")) {
                connection.send(sts.handleRequest(request), Duration.ZERO);
            } else if (uri.startsWith("/control/")) {
                // Digesting a large table takes seconds and must not block an event loop.
                ForkJoinPool.commonPool().execute(() -> connection.send(control.apply(method, uri), Duration.ZERO));
            } else {
                dispatcher.dispatch(request, connection);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (!(cause instanceof IOException || cause instanceof PrematureChannelClosureException)) {
                LOG.warn("Closing the connection after an error", cause);
            }
            var unused = context.close();
        }
    }
}
