"""From the configuration to runs and the specs of tables."""
