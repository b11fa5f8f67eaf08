"""How a written ending compares with the right one."""
