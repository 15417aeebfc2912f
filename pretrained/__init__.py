"""Pretrained models behind small interfaces. Each loads on first use."""
