package io.tablestoresync.emulator.server;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Sends responses to a client. Delays do not block a thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel; no caller awaits it.
record Connection(Channel channel) {
    void send(FullHttpResponse response, Duration delay) {
        HttpUtil.setContentLength(response, response.content().readableBytes());
        write(response, delay, ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    /** Declares the full Content-Length (1 for an empty body), sends half of the body and closes the connection. */
    void sendTruncated(FullHttpResponse response, Duration delay) {
        int length = Math.max(1, response.content().readableBytes());
        HttpUtil.setContentLength(response, length);
        response.content().writerIndex(length / 2);
        write(response, delay, ChannelFutureListener.CLOSE);
    }

    void reset() {
        channel.config().setOption(ChannelOption.SO_LINGER, 0);
        channel.close();
    }

    Future<?> schedule(Duration delay, Runnable task) {
        return channel.eventLoop().schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void write(FullHttpResponse response, Duration delay, ChannelFutureListener listener) {
        if (delay.isZero()) {
            channel.writeAndFlush(response).addListener(listener);
            return;
        }
        schedule(delay, () -> write(response, Duration.ZERO, listener)).addListener(task -> {
            if (task.isCancelled()) {
                response.release();
            }
        });
    }
}
