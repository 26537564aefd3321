"""Why nothing beats a bound, in words."""
