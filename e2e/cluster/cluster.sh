#!/usr/bin/env bash
# A temporary one-node Kubernetes cluster with real pods, for end-to-end tests.
# Needs root, Debian, micromamba and cgroup v1; needs no Docker and no image registry.
#
#   cluster.sh install             # install the programs
#   cluster.sh tools               # print their directory
#   cluster.sh up                  # start an empty cluster and wait until it can run pods
#   cluster.sh load IMAGE.tar      # import a Docker or OCI image archive
#   cluster.sh exec CMD...         # run CMD on the node's network, with kubectl, helm and KUBECONFIG
#   cluster.sh down                # stop the cluster; logs stay in state/log until the next `up`
#
# $CLUSTER_DIR, by default ~/.cache/tablestore-sync/cluster, holds the programs and the state.
# The cluster lives in its own network, mount, PID, IPC, UTS and cgroup namespaces. Its network has
# no link to the outside, so it is reachable only through `exec`. Pods reach a server started with
# `exec` at $NODE_IP.
# shellcheck disable=SC2013,SC2016,SC2317
set -euo pipefail

NODE_IP=10.244.0.1 POD_NET=10.244.0.0/24 SERVICE_NET=10.96.0.0/24 API_SERVICE_IP=10.96.0.1
SELF=$(realpath "$0")
CLUSTER_DIR=$(realpath -m "${CLUSTER_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/tablestore-sync/cluster}")
STATE=$CLUSTER_DIR/state
export CLUSTER_DIR NODE_IP PATH=$CLUSTER_DIR/tools/bin:$PATH:/usr/sbin

die() { echo "cluster.sh: $*" >&2; exit 1; }

# Retries a command for up to five minutes.
wait_until() {
  local deadline=$((SECONDS + 300))
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || die "timed out waiting for: $*"
    sleep 0.3
  done
}

# Prints the PID of the node's init process: the member of our cgroup that is PID 1 inside.
find_node_pid() {
  local pid
  [[ -s $STATE/cgroups ]] || return 1
  for pid in $(cat "$(head -1 "$STATE/cgroups")/cgroup.procs" 2>/dev/null); do
    grep -qsP '^NSpid:.*\d\t1$' "/proc/$pid/status" && echo "$pid" && return
  done
  return 1
}

cmd_install() {
  local debs=(containerd runc containernetworking-plugins catatonit iptables iproute2 openssl docker-registry)
  if [[ $(dpkg-query -Wf '${db:Status-Status}\n' "${debs[@]}" 2>&1 | sort -u) != installed ]]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-upgrade "${debs[@]}"
  fi
  [[ ! -x $CLUSTER_DIR/tools/bin/kubelet ]] || return 0
  command -v micromamba >/dev/null || die "needs micromamba, to install Kubernetes"
  micromamba create -qy -p "$CLUSTER_DIR/tools" -c conda-forge \
    kubernetes-{server,node,client}=1.34.3 kubernetes-helm=4.2.0 etcd=3.4.16 coredns=1.8.4
}

cmd_tools() { echo "$CLUSTER_DIR/tools/bin"; }

cmd_up() {
  [[ -x $CLUSTER_DIR/tools/bin/kubelet ]] || die "run 'install' first"
  [[ -d /sys/fs/cgroup/memory ]] || die "only cgroup v1 is supported"
  ! find_node_pid >/dev/null || die "already up; stop it with: $0 down"
  cmd_down
  rm -rf "$STATE"
  mkdir -p "$STATE"/{log,lib,cni}
  chmod 700 "$STATE"
  cd "$STATE"
  write_credentials
  write_config
  trap 'tail -n 15 log/*.log >&2; cmd_down; echo "cluster.sh: start failed, see $STATE/log" >&2' EXIT
  (
    # A child of the caller's cgroup in each hierarchy, so the caller's limits still apply.
    while IFS=: read -r _ controllers path; do
      [[ $controllers ]] || continue
      parent=/sys/fs/cgroup/${controllers#name=}${path%/} own=$parent/cluster-$$
      mkdir "$own"
      echo "$own" >>cgroups
      if [[ $controllers == cpuset ]]; then
        for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"$own/$file"; done
      fi
      # By default the whole cluster gets the CPU share of a single thread outside it.
      if [[ -e $own/cpu.shares ]]; then echo 4096 >"$own/cpu.shares"; fi
      echo $BASHPID >"$own/cgroup.procs"
    done <<<"$(</proc/self/cgroup)"
    setsid -f unshare --net --mount --ipc --uts --cgroup --pid --fork --mount-proc \
      bash "$SELF" _node </dev/null &>log/node.log
  )
  until [[ -e ready ]]; do # the node exits by itself when a step times out
    sleep 0.3
    [[ $(<"$(head -1 cgroups)/cgroup.procs") ]] || die "the node has stopped"
  done
  trap - EXIT
  echo "cluster is up after ${SECONDS}s"
}

cmd_down() {
  local pid cgroup
  [[ -s $STATE/cgroups ]] || return 0
  # When PID 1 dies the kernel kills every process in its namespace, and removes its mounts and links.
  if pid=$(find_node_pid); then kill -KILL "$pid"; fi
  while read -r cgroup; do
    [[ ! -d $cgroup ]] || wait_until find "$cgroup" -depth -type d -delete
  done <"$STATE/cgroups"
  rm -rf "${STATE:?}"/{cgroups,ready,lib}
}

cmd_load() {
  local pid
  pid=$(find_node_pid) || die "not up"
  nsenter -t "$pid" --all ctr -n k8s.io images import - <"${1:?usage: load IMAGE.tar}"
}

# CMD sees the machine's files but the node's network, DNS and PIDs, so `down` also ends it.
cmd_exec() {
  local pid
  (($#)) || die "usage: exec CMD..."
  pid=$(find_node_pid) || die "not up"
  KUBECONFIG=$STATE/admin.conf KUBECACHEDIR=$STATE/cache exec nsenter -t "$pid" --net --pid \
    unshare --mount-proc sh -c 'mount -n --bind "$0" /etc/resolv.conf && exec "$@"' "$STATE/resolv.conf" "$@"
}

# One CA; one certificate for the API server and the kubelet; a token per client, under the user
# names that the built-in RBAC rules expect.
write_credentials() {
  openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=test-ca -keyout ca.key -out ca.crt 2>log/openssl.log
  openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /O=system:masters/CN=node -CA ca.crt -CAkey ca.key \
    -addext basicConstraints=CA:FALSE -keyout node.key -out node.crt \
    -addext "subjectAltName=IP:$NODE_IP,IP:$API_SERVICE_IP,DNS:kubernetes.default.svc,DNS:kubernetes.default.svc.cluster.local" \
    2>>log/openssl.log
  openssl genrsa -out sa.key 2048
  local name user group token
  while read -r name user group; do
    token=$(openssl rand -hex 16)
    echo "$token,$user,$user${group:+,$group}" >>tokens.csv
    cat >"$name.conf" <<END
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: $name, namespace: default}}]
clusters: [{name: test, cluster: {server: "https://$NODE_IP:6443", certificate-authority-data: $(base64 -w0 ca.crt)}}]
users: [{name: $name, user: {token: "$token"}}]
END
    chmod 600 "$name.conf"
  done <<END
admin admin system:masters
controller system:kube-controller-manager
scheduler system:kube-scheduler
proxy system:kube-proxy
kubelet system:node:node system:nodes
END
}

write_config() {
  printf 'nameserver %s\nsearch svc.cluster.local\noptions ndots:5\n' $NODE_IP >resolv.conf
  cat >Corefile <<END
. {
  bind $NODE_IP
  kubernetes cluster.local in-addr.arpa {
    kubeconfig /run/cluster/state/admin.conf test
  }
}
END
  cat >cni/10-pods.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "pods", "hairpinMode": true,
  "ipam": {"type": "host-local", "subnet": "$POD_NET", "gateway": "$NODE_IP", "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
  cat >containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  restrict_oom_score_adj = true # a negative score needs CAP_SYS_RESOURCE, which root may lack
  cni = { bin_dir = "/usr/lib/cni", conf_dir = "/run/cluster/state/cni" }
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {x509: {clientCAFile: ca.crt}}
tlsCertFile: node.crt
tlsPrivateKeyFile: node.key
clusterDNS: [$NODE_IP]
clusterDomain: cluster.local
resolvConf: ""
volumePluginDir: /var/lib/kubelet/volume-plugins
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
# Loaded images cannot be pulled again, so never collect them, and don't evict on a full disk.
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: "0%", imagefs.available: "0%"}
END
}

# Prints the image that holds each pod's namespaces open, as a Docker archive.
pause_image() (
  cd "$(mktemp -dp /run)"
  tar -chf layer.tar -C /usr/bin catatonit
  cat >config.json <<END
{"os": "linux", "architecture": "$(dpkg --print-architecture)", "config": {"Entrypoint": ["/catatonit", "-P"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum layer.tar | cut -d' ' -f1)"]}}
END
  echo '[{"Config": "config.json", "RepoTags": ["localhost/pause:1"], "Layers": ["layer.tar"]}]' >manifest.json
  tar -c manifest.json config.json layer.tar
)

# PID 1 of the node. Every mount, link and firewall rule made here is private to its namespaces.
cmd__node() {
  (($$ == 1)) || die "_node is internal"
  local setting controllers
  hostname node
  mount -n --bind resolv.conf /etc/resolv.conf
  # The kubelet, containerd and CNI have paths under /run, /var/lib and /var/log built in.
  cd "$CLUSTER_DIR"
  mount -n -t tmpfs tmpfs /run
  mkdir /run/cluster
  mount --no-canonicalize --bind . /run/cluster
  cd /run/cluster/state
  mount --bind lib /var/lib
  mount --bind log /var/log
  export PATH=/run/cluster/tools/bin:/usr/sbin:/usr/bin KUBECONFIG=admin.conf KUBECACHEDIR=/run/kubectl
  # Show only our network devices and our cgroup subtree. Mount every hierarchy, the named ones
  # too: with one missing, containerd reports an OOM kill as a plain error.
  umount -l /sys
  mount -t sysfs -o ro sysfs /sys
  mount -t tmpfs tmpfs /sys/fs/cgroup
  for controllers in $(cut -d: -f2 /proc/self/cgroup); do
    mount --mkdir -t cgroup -o "${controllers/#name=/none,name=}" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done
  # The kubelet overwrites these machine-wide settings at start. Give it plain files instead.
  for setting in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_max{keys,bytes}}; do
    cat "/proc/sys/$setting" >"/run/${setting##*/}"
    mount --bind "/run/${setting##*/}" "/proc/sys/$setting"
  done
  # unshare made the mounts private; pod volumes need propagation within this mount namespace.
  mount --make-rshared /

  # One bridge and no default route. The fixed MAC keeps ARP entries valid as pods are added and removed.
  ip link set lo up
  ip link add pods address 02:00:00:00:00:01 type bridge
  ip address add $NODE_IP/24 dev pods
  ip link set pods up
  ip route add $SERVICE_NET dev pods
  echo 1 >/proc/sys/net/ipv4/ip_forward

  start() { "$@" &>"log/$1.log" & }
  start containerd --config containerd.toml
  start etcd --data-dir /run/etcd --logger zap \
    --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
  start kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address $NODE_IP \
    --service-cluster-ip-range $SERVICE_NET --tls-cert-file node.crt --tls-private-key-file node.key \
    --client-ca-file ca.crt --token-auth-file tokens.csv --authorization-mode Node,RBAC \
    --enable-admission-plugins NodeRestriction,OwnerReferencesPermissionEnforcement \
    --feature-gates MutatingAdmissionPolicy=true --runtime-config admissionregistration.k8s.io/v1beta1=true \
    --service-account-issuer https://kubernetes.default.svc.cluster.local \
    --service-account-key-file sa.key --service-account-signing-key-file sa.key \
    --kubelet-client-certificate node.crt --kubelet-client-key node.key \
    --kubelet-certificate-authority ca.crt --kubelet-preferred-address-types InternalIP
  wait_until ctr version
  pause_image | ctr -n k8s.io images import -
  wait_until kubectl get --raw /readyz
  # Streaming lists (WatchListClient) need a newer etcd; left on, each informer logs an error first.
  start kube-controller-manager --kubeconfig controller.conf --leader-elect=false --secure-port 0 \
    --use-service-account-credentials --service-account-private-key-file sa.key --root-ca-file ca.crt \
    --flex-volume-plugin-dir /var/lib/kubelet/volume-plugins --feature-gates WatchListClient=false
  start kube-scheduler --kubeconfig scheduler.conf --leader-elect=false --secure-port 0
  start kubelet --kubeconfig kubelet.conf --config kubelet.yaml --node-ip $NODE_IP
  start coredns -conf Corefile
  wait_until kubectl get node node
  # The conntrack table's size is machine-wide too: 0 leaves it unchanged.
  start kube-proxy --kubeconfig proxy.conf --cluster-cidr $POD_NET --conntrack-max-per-core 0 --oom-score-adj 0

  is_untainted() { local taints; taints=$(kubectl get node node -o 'jsonpath={.spec.taints}') && [[ -z $taints ]]; }
  wait_until is_untainted
  wait_until kubectl get serviceaccount/default configmap/kube-root-ca.crt
  wait_until kubectl --server https://$API_SERVICE_IP --request-timeout 1s get --raw /readyz
  touch ready
  exec catatonit -P # stay as PID 1 and reap orphans
}

declare -F "cmd_${1:-}" >/dev/null || die "usage: cluster.sh install | tools | up | down | load IMAGE.tar | exec CMD..."
((EUID == 0)) || die "needs root"
"cmd_$1" "${@:2}"
