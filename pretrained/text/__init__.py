"""Spelling and a little grammar, from word lists."""
