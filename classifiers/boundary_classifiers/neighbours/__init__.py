"""Classifying a point by the training points nearest to it."""
