"""What the docks share: the workspace, the jobs and the preferences."""
