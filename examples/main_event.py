"""The 2024 Main Event: forecast it from its blind sheet, then go on from the stacks of Day 7."""

import numpy as np

import pokerphysics as pp

ENTRY = {"players": 10_112, "stack": 60_000, "profile": "live"}

sheet = pp.read_structure("sample:wsop_main_structure")
counted = pp.events.read_observations("sample:wsop_main_2024_players_left")
minutes = counted.play_minutes(sheet)

forecast = pp.forecast(sheet, **ENTRY)
expected, by_rule = forecast.players_left_at(minutes), forecast.rule_of_20_at(minutes)
print("level  counted  forecast    90% interval  rule of 20")
columns = counted.times, counted.players_left, expected, *forecast.interval_at(minutes), by_rule
for row in zip(*columns, strict=True):
    print("{:5.0f} {:8.0f} {:9.0f} {:7.0f} to {:4.0f} {:11.0f}".format(*row))
for name, players in (("forecast, fitted to these counts", expected), ("rule of 20", by_rule)):
    error = np.sqrt(np.mean(np.log(players / counted.players_left) ** 2))
    print(f"RMS log error {error:.2f}: {name}")

day_7 = pp.read_stacks("sample:wsop_main_2024_day7_stacks")
print(f"\nAfter Day 7: {pp.fit_stacks(day_7)}")
rest = pp.forecast(sheet, **ENTRY, stacks=day_7, after_level=35)
print(f"final table in level {rest.final_table.level} (9 were left after level 38)")
print(f"finish in level {rest.finish.level} (it came in level 44)")
