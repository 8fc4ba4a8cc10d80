package io.tablestoresync.emulator.wide;

import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.CreateTunnelRequest;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.CreateTunnelResponse;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.ListTunnelRequest;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.ListTunnelResponse;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.Tunnel;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.TunnelInfo;
import io.tablestoresync.emulator.service.Operation;
import io.tablestoresync.emulator.service.RequestContext;
import java.util.List;
import java.util.UUID;

/** Creates and lists the tunnels of a wide table. A tunnel is metadata only and delivers no records. */
public final class TunnelOperations {
    public static final List<Operation> ALL = List.of(
            Operation.of(
                            CreateTunnelRequest.getDefaultInstance(),
                            request -> request.getTunnel().getTableName(),
                            TunnelOperations::createTunnel)
                    .withName("tunnel/create"),
            Operation.of(ListTunnelRequest.getDefaultInstance(), TunnelOperations::listTunnels)
                    .withName("tunnel/list"));

    private TunnelOperations() {}

    private static CreateTunnelResponse createTunnel(CreateTunnelRequest request, RequestContext context) {
        Tunnel tunnel = request.getTunnel();
        TunnelInfo info = TunnelInfo.newBuilder()
                .setTunnelId(UUID.randomUUID().toString())
                .setTunnelName(tunnel.getTunnelName())
                .setTunnelType(tunnel.getTunnelType().name())
                .setTableName(tunnel.getTableName())
                .setInstanceName(context.instance().getName())
                .setStreamId("")
                .setStage("InitBaseDataAndStreamShard")
                .build();
        context.getTable(tunnel.getTableName(), WideTable.class).getTunnels().add(info);
        return CreateTunnelResponse.newBuilder().setTunnelId(info.getTunnelId()).build();
    }

    private static ListTunnelResponse listTunnels(ListTunnelRequest request, RequestContext context) {
        WideTable table = context.getTable(request.getTableName(), WideTable.class);
        return ListTunnelResponse.newBuilder().addAllTunnels(table.getTunnels()).build();
    }
}
