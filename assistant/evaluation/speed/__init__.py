"""Speed and memory, each beside its baseline. Every part runs in a process of its own, so that peaks do not mix."""
