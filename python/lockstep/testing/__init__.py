"""`pytest --lockstep`: checks the compiled calls of tests while they run, in their own process."""
