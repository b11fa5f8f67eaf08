"""From the configuration to runs and table layouts."""
