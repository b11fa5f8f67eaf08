"""One offline page of the tables, figures, audits and errors."""
