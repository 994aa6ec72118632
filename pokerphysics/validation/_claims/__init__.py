"""Every claim, by topic, in the order of the report."""

from pokerphysics.validation._claims import (
    _collapse,
    _cross_checks,
    _encounters,
    _games,
    _holdem,
    _leaders,
    _optimal_play,
    _orders,
    _pace,
    _prospects,
    _real_events,
    _scaling,
    _terms,
)

CLAIMS = tuple(
    claim
    for module in (
        _scaling,
        _pace,
        _collapse,
        _leaders,
        _games,
        _holdem,
        _real_events,
        _cross_checks,
        _terms,
        _encounters,
        _prospects,
        _optimal_play,
        _orders,
    )
    for claim in module.topic.claims
)
