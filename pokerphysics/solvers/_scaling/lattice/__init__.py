"""Any rules and any groups, from tables of jumps on a mesh of nodes."""
