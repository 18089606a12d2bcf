"""Pictures of games, by Matplotlib. Shape and lightness carry every meaning, and hue none."""
