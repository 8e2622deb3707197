# For Compose and Kubernetes alike: in both, a service's name resolves to every replica.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: coordinator
    dns_sd_configs: [{ names: [coordinator], type: A, port: 7700, refresh_interval: 15s }]
  - job_name: results
    # With LUDUS_READING=token, the ladders' ratings need it.
    authorization: { credentials_file: /etc/ludus-metrics/token }
    dns_sd_configs: [{ names: [results], type: A, port: 7700, refresh_interval: 15s }]
  - job_name: worker
    dns_sd_configs:
      - {
          names: [worker, process-worker.ludus-processes],
          type: A,
          port: 7700,
          refresh_interval: 15s,
        }
