"""Reads a store for people and programs: its graph, its history, and the reasons behind both."""
