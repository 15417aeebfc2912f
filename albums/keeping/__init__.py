"""Which folders the library holds, what it must never lose, and what it must erase."""
