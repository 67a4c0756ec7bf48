# The window's library.
