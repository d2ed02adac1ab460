"""The user's own classifiers. Their code runs only in workers; the window holds just a description of each."""
