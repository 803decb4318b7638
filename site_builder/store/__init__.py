"""No other code knows the layout of content/."""
