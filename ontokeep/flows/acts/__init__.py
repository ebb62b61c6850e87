"""What starts each kind of run. An act marks what it changes, and the steps derive the rest."""
