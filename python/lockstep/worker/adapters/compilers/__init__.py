"""One adapter a file. Stand-alone scripts hold these files, so they need nothing else of ours."""
