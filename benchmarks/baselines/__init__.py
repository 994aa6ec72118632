"""Independent solvers, as an expert would write them for one case. They share no code with ours."""
