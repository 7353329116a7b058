# The defaults on sets of the UCR, UEA and TSER archives, beside their peers, with an ablation.
# Run: netf cluster configs/evaluation.yaml
seed: 0
evaluation:
  # To run one task alone, delete the others' lines in a copy. Delete `ablation` to skip that.
  tasks:
    clustering: [design, confirm, further, uea, uea-unequal]
    clustering-without-k: [design, confirm, further, uea, uea-unequal]
    classification: [design, confirm, further, uea, uea-unequal]
    regression: [tser]
    outliers: [design, confirm, further]
  totals:
    ucr45: [design, confirm]
  groups:
    # Two halves of 45 UCR sets. Families stay together, and the sets that have no family
    # alternate in alphabetical order.
    design: [
      ACSF1, BME, CBF, CricketX, ECG5000, FaceAll, FaceFour, FordA, GunPoint, GunPointAgeSpan,
      GunPointMaleVersusFemale, GunPointOldVersusYoung, Herring, InsectEPGRegularTrain,
      InsectEPGSmallTrain, Lightning2, Lightning7, PigAirwayPressure, SmoothSubspace,
      SyntheticControl, TwoLeadECG, Wafer,
    ]
    confirm: [
      Adiac, BirdChicken, CinCECGTorso, DistalPhalanxOutlineAgeGroup, DistalPhalanxOutlineCorrect,
      DistalPhalanxTW, ECG200, ElectricDevices, Haptics, InsectWingbeatSound,
      MiddlePhalanxOutlineAgeGroup, MiddlePhalanxOutlineCorrect, MiddlePhalanxTW,
      PhalangesOutlinesCorrect, PowerCons, ProximalPhalanxOutlineAgeGroup,
      ProximalPhalanxOutlineCorrect, ProximalPhalanxTW, SwedishLeaf, Trace,
      UWaveGestureLibraryAll, Worms, WormsTwoClass,
    ]
    # Most are siblings of each other or of those above.
    further: [
      AllGestureWiimoteX, AllGestureWiimoteY, AllGestureWiimoteZ, CricketY, CricketZ,
      DodgerLoopGame, DodgerLoopWeekend, FacesUCR, Fungi, GestureMidAirD1, GestureMidAirD2,
      GestureMidAirD3, PigArtPressure, PigCVP,
    ]
    uea: [BasicMotions, ERing, Libras, NATOPS, PenDigits, RacketSports, StandWalkJump]
    uea-unequal: [JapaneseVowels]
    tser: [
      BitcoinSentiment, CardanoSentiment, ChilledWaterPredictor, Covid3Month, FloodModeling1,
      SteamPredictor,
    ]
  ablation:
    groups: [design, confirm]
    series: 1000
    candidates: [catch22, sbd]
