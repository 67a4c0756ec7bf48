# The two programs.
