"""The main window, its commands, and its dealings with files."""
