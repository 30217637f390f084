"""Pictures: what a view asks to have drawn, and the two ways of drawing it (Bokeh, SVG)."""
