from ._cards.simulate import simulate as simulate
from ._particles.result import ParticleGroup as ParticleGroup
from ._particles.result import ParticleSimulation as ParticleSimulation
from ._particles.simulate import simulate_particles as simulate_particles
from ._results import Estimate as Estimate
from ._results import Simulation as Simulation
from ._results import Snapshot as Snapshot
