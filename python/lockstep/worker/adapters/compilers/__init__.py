"""One adapter a file. Stand-alone scripts hold these files, so they import nothing of ours."""
