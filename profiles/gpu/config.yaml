# One machine. Each GPU job gets its devices to itself. With more than one, add --resources gpu=N.
resources:
  gpu: 1

cores: all
retries: 1
keep-going: true
rerun-incomplete: true

# This selects the paper preset. A `config:` entry would be lost to any --config on the command line.
__use_yte__: true
__definitions__:
  - import os
  - os.environ.update(ENSUE_PROFILE="gpu")
