"""The equations of a user's own tournament."""
