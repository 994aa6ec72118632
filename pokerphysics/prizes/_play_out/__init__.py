"""A finite field, played out many times over: its rules, its compiled steps and its events."""
