# SPDX-License-Identifier: GPL-2.0
#
# Prometheus' alert rules for "rpcrdma-trace top --prometheus". Add this file to
# rule_files in prometheus.yml.

groups:
  - name: rpcrdma-trace
    rules:
      - alert: RpcrdmaRpcStuck
        expr: rpcrdma_oldest_rpc_age_seconds > 30
        labels:
          severity: critical
        annotations:
          summary: An RPC with {{ $labels.peer }} has been under way on this {{ $labels.side }} for over 30 seconds.
          action: Run "rpcrdma-trace doctor" on {{ $labels.instance }}.

      # Stock events give no ages.
      - alert: RpcrdmaStalled
        expr: increase(rpcrdma_stalls_total[5m]) > 0 unless rpcrdma_oldest_rpc_age_seconds > 30
        labels:
          severity: warning
        annotations:
          summary: Calls with {{ $labels.peer }} have stopped getting Replies.
          action: Run "rpcrdma-trace doctor" on {{ $labels.instance }}.

      - alert: RpcrdmaCannotConnect
        expr: rpcrdma_reconnecting_connections > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: This client has had no connection to {{ $labels.peer }} for a minute.
          action: Run "rpcrdma-trace doctor" on {{ $labels.instance }}.

      # One loss is routine: killing a process in mid-I/O can cause it.
      - alert: RpcrdmaConnectionsBreak
        expr: increase(rpcrdma_lost_connections_total[10m]) >= 3
        labels:
          severity: warning
        annotations:
          summary: Connections with {{ $labels.peer }} break again and again.
          action: Read the captures of "rpcrdma-trace watch" on {{ $labels.instance }}.

      - alert: RpcrdmaFault
        expr: >
          increase(rpcrdma_errors_by_cause_total{cause=~"device_failed|device_removed|path_down|no_memory|dma_map_error|post_error|protocol_error|access_denied"}[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.side }} has seen {{ $labels.cause }}.
          action: Read the captures of "rpcrdma-trace watch" on {{ $labels.instance }}.

      # Every busy system has a bottleneck. These three are settings.
      - alert: RpcrdmaThrottled
        expr: >
          rpcrdma_bottleneck_ratio{code=~"nfsd_threads|session_slots|send_queue"} > 0.5
          and on (instance, side) sum by (instance, side) (rate(rpcrdma_rpcs_total[5m])) > 100
        for: 15m
        labels:
          severity: info
        annotations:
          summary: Most of the time of this {{ $labels.side }}'s RPCs goes on {{ $labels.code }}.
          action: Run "rpcrdma-trace record -d 30s" on {{ $labels.instance }}, and "report" on its file.

      # The file stays when the exporter ends.
      - alert: RpcrdmaExporterStale
        expr: time() - node_textfile_mtime_seconds{file=~".*rpcrdma[.]prom"} > 120
        labels:
          severity: warning
        annotations:
          summary: The metrics of NFS over RDMA are no longer updated.
          action: Run "systemctl status rpcrdma-trace-exporter" on {{ $labels.instance }}.
