"""Opens and gates every run, and holds the order of its steps. The rules are on the floors below."""
