"""Decides which relation a free phrase or a sentence means. Values go in, and proposals come out."""
