# What `ensue run` gives Snakemake in the place of a --configfile with no settings.
{}
