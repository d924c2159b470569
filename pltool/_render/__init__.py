"""From a scene to the browser: its wire format, and the player that paints it."""
