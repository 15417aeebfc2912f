"""Data preparation and training loops for the small networks that ship with Lookback."""
