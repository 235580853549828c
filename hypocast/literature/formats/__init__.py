"""One reader for each format in which people save papers."""
