"""For a class or a care home: booklets to print, and the marks of a pile of filled sheets."""
