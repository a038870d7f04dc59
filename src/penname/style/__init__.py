"""Style encoders."""
