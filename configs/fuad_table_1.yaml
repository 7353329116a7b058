# Fuad 2016, Table 1: netf reproduce --only fuad_table_1
seed: 0
band: true

experiment:
  name: fuad_table_1
  kind: classification
  paper: fuad
  title: "Table 1. 1-NN error by the share of points dropped"
  datasets: [
    SyntheticControl, GunPoint, CBF, Trace, Lightning2, Lightning7, ECG200, Adiac,
  ]
  stand_ins:  # of the archive's sizes
    SyntheticControl:
      processes: synthetic-control
      n: 600
      length: 60
      train: 50
      parameters: {synthetic-control: {z_score: true}}
    CBF:
      processes: cbf
      n: 930
      length: 128
      train: 10
      parameters: {cbf: {z_score: true}}
  methods: {DTW-PLA: dtw, ED-PLA: ed, DFT: dft, DFT-PLA: dft-pla}
  rhos: [0, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9]
  agrees_within: 0.0005  # equal to three decimals
  tolerance: {absolute: 0.0005}  # less than one series of any set
  quick:
    simulated:
      small-cbf: {processes: cbf, n: 30, length: 128, train: 3}
      small-control: {processes: synthetic-control, n: 36, length: 60, train: 2}
  claims:
    - text: DTW stays acceptable with 25% to 50% of the points dropped.
      these: {methods: [DTW-PLA], rhos: [0.25, 0.5]}
      than: {rhos: [0]}
      may_lose: 0.1
      share: 0.75
    - text: ED stays acceptable with 50% of the points dropped.
      these: {methods: [ED-PLA], rhos: [0.5]}
      than: {rhos: [0]}
      may_lose: 0.1
      share: 0.75
    - text: On ECG, DTW stays acceptable with 90% of the points dropped.
      datasets: [ECG200]
      these: {methods: [DTW-PLA], rhos: [0.9]}
      than: {rhos: [0]}
      may_lose: 0.1
      share: 1
    - text: Sampling always improves DFT.
      these: {methods: [DFT-PLA], rhos: [0.05, 0.1, 0.25, 0.5, 0.75, 0.9]}
      than: {methods: [DFT]}
      share: 1
    - text: In many cases, dropping 5% of the points beats the raw series.
      these: {methods: [DTW-PLA, ED-PLA], rhos: [0.05]}
      than: {rhos: [0]}
      share: 0.5
  notes:
    - >-
      The errors are on the archive's TRAIN/TEST split. The paper's text speaks of
      leave-one-out, but its DTW and ED errors without sampling are those of the split.
    - >-
      The paper's formulas for the sampling are garbled in our copy, and it does not say how
      sampled series are compared, so every other cell rests on our reading. A published error
      marked † is no whole number of test series, such as 0.117 of Lightning2's 61, so no method
      could match it.
    - >-
      The paper does not define "acceptable" or "many". The tests of its claims are ours, and
      are applied to its own table too.
