# Build rules, and the dependencies that come from the system.
