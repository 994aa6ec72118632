"""Add a FiPy term of your own to the Fokker–Planck equation: big stacks that bully short ones.

A stack x drifts by v = EDGE · b · (x / mean − 1) chips per deal, which adds −∂(vP)/∂x to the
right-hand side. The drift averages to zero over the players, so it moves chips but makes none.
It depends on the mean stack, which `Drift` cannot see.

Run it as ``python examples/skill_drift.py``.
"""

import pokerphysics as pp

EDGE = 0.05  # blinds per deal won by a player with twice the mean stack

tournament = pp.Tournament(10_000, 20, pp.ExponentialBlinds(first=1, growth_time=100))


def skill_drift(density, time):
    import fipy  # the solver has imported it by now, shielded from this program's arguments

    mesh = density.mesh
    mean = mesh.x.value @ density.value / density.value.sum()
    velocity = EDGE * tournament.blind_at(time) * (mesh.faceCenters.value / mean - 1)
    return -fipy.CentralDifferenceConvectionTerm(fipy.FaceVariable(mesh, value=velocity, rank=1))


if __name__ == "__main__":
    times = [50, 100]
    fair = pp.solve_fokker_planck(tournament, times, tol=1e-2)
    bullied = pp.solve_fokker_planck(tournament, times, tol=1e-2, extra_term=skill_drift)
    print(" deal   players left: fair  with drift   leader: fair  with drift")
    for row in zip(
        times, fair.players_left, bullied.players_left, fair.leader, bullied.leader, strict=True
    ):
        print("{:5} {:20.0f} {:11.0f} {:14.0f} {:11.0f}".format(*row))
    print(f"relative error in total chips with the drift: {bullied.chip_error:.0e}")
