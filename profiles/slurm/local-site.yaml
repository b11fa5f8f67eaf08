# A site's own settings, here for `local-cluster`. Name it after the profile, in a second --profile.
default-resources:
  slurm_partition: main
  gpu_partition: gpu
  max_mem_mb: 64000
  max_runtime: 1440

# What follows suits only this cluster, which has few cores and no accounting.
cores: 1
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 1
seconds-between-status-checks: 1
