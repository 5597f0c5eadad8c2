"""The games that come with Rogue. Each is a package that the `rogue.games` entry point names."""
