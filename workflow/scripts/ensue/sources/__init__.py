"""Downloads, the mirror and checksums."""
