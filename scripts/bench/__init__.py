"""Our code beside that of other libraries, on this machine. See docs/performance.md."""
