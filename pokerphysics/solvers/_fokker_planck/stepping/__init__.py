"""Steps in time: the two integrators, a step of each method, and the choice of the steps."""
