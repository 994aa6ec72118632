site_name: pokerphysics
site_description: Numerical solvers for the mathematics of poker

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

nav:
  - index.md
  - tutorial.md
  - gallery.md
  - Tournaments:
      - model.md
      - your-own-model.md
      - groups.md
      - choosing-a-solver.md
      - scaling.md
      - fokker-planck.md
      - fipy.md
      - prospects.md
      - optimal-play.md
      - derivations.md
      - errata.md
  - Monte Carlo:
      - simulation.md
      - paper-experiment.md
      - long-runs.md
      - particles.md
  - Real events:
      - real-events.md
      - forecast-model.md
      - prizes.md
      - files.md
  - Cards:
      - games.md
      - holdem.md
      - boards-and-odds.md
      - push-fold.md
  - Reference:
      - command-line.md
      - api.md
      - validation.md
      - performance.md
      - architecture.md

validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn

markdown_extensions:
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

hooks: [scripts/mkdocs_hooks.py]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: { warn_unknown_params: false, warn_missing_types: false }
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            separate_signature: true
            show_source: false
