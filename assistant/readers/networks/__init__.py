"""The four published networks, which users train themselves."""
