"""Starts Lookback: `python app.py` is the same as the `lookback` command."""

from ui.cli.main import main

if __name__ == "__main__":
    main()
