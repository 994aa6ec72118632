"""Adaptive steps in time: one driver, its controller and the integrators. None knows poker."""
