"""`ensue eval` and `ensue.evaluate`: a study with one table, built in this process in a temporary folder."""
