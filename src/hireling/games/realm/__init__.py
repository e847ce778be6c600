"""A real-time role-playing world for one character, who trains skills, trades, fights and dies."""
