# What a bare Snakemake lacks to read the workflow. Snakemake adds its own version of Python.
# `make lock` writes these pins from requirements.lock.
channels:
  - conda-forge
dependencies:
  - pip
  - pip:
      - langcodes==3.5.1
      - mwparserfromhell==0.7.2
      - openpyxl==3.1.5
      - pyarrow==27.0.0
      - regex==2026.12.23
      - sentencex==1.0.32
