"""The public benchmarks, each read into one shape."""
