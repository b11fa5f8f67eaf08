"""The tables and figures that describe the stories. Each module's `write` makes one."""
