# SPDX-License-Identifier: GPL-2.0
#
# For "promtool test rules": each alert fires for its fault, and not just short of it.

rule_files: [../alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - series: rpcrdma_oldest_rpc_age_seconds{instance="a",side="client",peer="192.0.2.1"}
        values: 0 29 89 0
      - series: rpcrdma_stalls_total{instance="a",side="client",peer="192.0.2.1"}
        values: 0 0 1 1
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: [{labels: '{alertname="RpcrdmaRpcStuck"}', value: 1}]
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{labels: '{alertname="RpcrdmaStalled"}', value: 1}]
    alert_rule_test:
      - alertname: RpcrdmaRpcStuck
        eval_time: 2m
        exp_alerts:
          - exp_labels: {instance: a, side: client, peer: 192.0.2.1, severity: critical}
            exp_annotations:
              summary: An RPC with 192.0.2.1 has been under way on this client for over 30 seconds.
              action: Run "rpcrdma-trace doctor" on a.

  - interval: 1m
    input_series:
      - series: rpcrdma_reconnecting_connections{instance="brief",side="client",peer="192.0.2.1"}
        values: 0 1 0 1
      - series: rpcrdma_reconnecting_connections{instance="long",side="client",peer="192.0.2.1"}
        values: 0 0 1 1
      - series: rpcrdma_lost_connections_total{instance="once",side="client",peer="192.0.2.1"}
        values: 0 1 1 1
      - series: rpcrdma_lost_connections_total{instance="often",side="client",peer="192.0.2.1"}
        values: 0 1 2 4
      - series: rpcrdma_errors_by_cause_total{instance="restart",side="client",cause="server_restart"}
        values: 0 0 1 1
      - series: rpcrdma_errors_by_cause_total{instance="adapter",side="client",cause="device_failed"}
        values: 0 0 1 1
      - series: node_textfile_mtime_seconds{instance="fresh",file="/x/rpcrdma.prom"}
        values: 0+60x3
      - series: node_textfile_mtime_seconds{instance="stale",file="/x/rpcrdma.prom"}
        values: 0+0x3
      - series: node_textfile_mtime_seconds{instance="another",file="/x/apt.prom"}
        values: 0+0x3
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="RpcrdmaCannotConnect",instance="long"}', value: 1}
          - {labels: '{alertname="RpcrdmaConnectionsBreak",instance="often"}', value: 1}
          - {labels: '{alertname="RpcrdmaFault",instance="adapter"}', value: 1}
          - {labels: '{alertname="RpcrdmaExporterStale",instance="stale"}', value: 1}

  - interval: 1m
    input_series:
      - series: rpcrdma_bottleneck_ratio{instance="threads",side="server",code="nfsd_threads"}
        values: 0.8+0x20
      - series: rpcrdma_rpcs_total{instance="threads",side="server",peer="192.0.2.2"}
        values: 0+60000x20
      - series: rpcrdma_bottleneck_ratio{instance="idle",side="server",code="nfsd_threads"}
        values: 0.8+0x20
      - series: rpcrdma_rpcs_total{instance="idle",side="server",peer="192.0.2.2"}
        values: 0+60x20
      - series: rpcrdma_bottleneck_ratio{instance="disks",side="server",code="storage"}
        values: 0.8+0x20
      - series: rpcrdma_rpcs_total{instance="disks",side="server",peer="192.0.2.2"}
        values: 0+60000x20
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="RpcrdmaThrottled",instance="threads"}', value: 1}]
