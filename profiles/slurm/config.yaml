# Your site. null leaves the choice to the cluster. docs/guides/cluster.md describes each line.
default-resources:
  slurm_account: null
  slurm_partition: null
  gpu_partition: null
  gpu_model: null # a100 gives --gpus=a100:1
  gpu_gres: null # gpu or gpu:a100, where the cluster wants --gres and not --gpus
  gpu_mem_mb: 40000 # of one card; a larger model asks for several
  max_mem_mb: 64000
  max_runtime: 1440 # minutes

executor: slurm
jobs: 100
cores: 8
resources:
  local_jobs: 4
group-components:
  quick: 16
retries: 3
keep-going: true
rerun-incomplete: true
latency-wait: 60
slurm-requeue: true
# The command line is then not quoted a second time, which would alter `$` and quotes in settings.
slurm-pass-command-as-script: true

# This selects the paper preset. A `config:` entry would be lost to any --config on the command line.
__use_yte__: true
__definitions__:
  - import os
  - os.environ.update(ENSUE_PROFILE="slurm")
