"""The commands for real events: their stacks, blind sheets and prizes."""
