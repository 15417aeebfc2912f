"""The readers. Each judges answers by one kind of evidence; the panel weighs them against each other."""
