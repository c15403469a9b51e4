"""What is kept and handed on: the project file, tables, scripts, reports and lessons."""
