# Snakemake reads this by itself. A file that a killed job left half made is made again.
rerun-incomplete: true
