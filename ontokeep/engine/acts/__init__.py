"""What starts each kind of run. An act makes the change that was asked for, and the stages derive the rest."""
