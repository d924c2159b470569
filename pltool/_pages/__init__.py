"""What the pages hold and what their controls do, for the app and the live site to draw."""
