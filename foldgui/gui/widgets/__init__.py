"""The controls and dialogs that docks and the window are built from."""
