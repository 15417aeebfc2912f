"""How the models are fetched, loaded, made quick and cached."""
