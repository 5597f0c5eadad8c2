"""What every app may use. Nothing here imports an app, or `rogue_site`."""
