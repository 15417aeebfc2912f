"""The paper's second look: the matcher and the top five."""
