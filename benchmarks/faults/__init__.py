"""Break things while records flow, and count what comes out: `make faults`."""
