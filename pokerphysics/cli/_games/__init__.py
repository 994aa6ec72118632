"""``pokerphysics game`` and its commands."""
