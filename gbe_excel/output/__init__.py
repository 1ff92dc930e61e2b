"""Where results go: saving, exporting and opening them."""
