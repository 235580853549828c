"""The one reader and writer of the files that people save, type and open in spreadsheets."""
