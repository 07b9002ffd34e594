"""The trial library: import, download, index, search and trial pages."""
