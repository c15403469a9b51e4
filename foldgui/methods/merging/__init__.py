"""Models that stand in for rows: drawing from them, keeping the new rows valid, and testing the premise."""
