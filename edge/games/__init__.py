"""A game as a value: its journal, what the journal adds up to, and which game a picture belongs to. No I/O."""
