"""Finds the commit that broke a test."""
