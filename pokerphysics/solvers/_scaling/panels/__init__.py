"""Any model but the paper's, as polynomials on panels of the axis of stacks."""
