"""What every layer shares: messages, progress, settings, worker threads and file locations."""

VERSION = "0.2.0"
