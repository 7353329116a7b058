# Each feature set under the NetF paper's clustering protocol, on at most 200 series of a data set.
# Run: netf cluster configs/feature_sets.yaml
seed: 0
evaluation:
  tasks:
    features: [ucr, uea]
  totals: {}
  groups:
    ucr: [
      ACSF1, Adiac, BirdChicken, BME, CBF, CinCECGTorso, CricketX, DistalPhalanxOutlineAgeGroup,
      DistalPhalanxOutlineCorrect, DistalPhalanxTW, ECG200, ECG5000, ElectricDevices, FaceAll,
      FaceFour, FordA, GunPoint, GunPointAgeSpan, GunPointMaleVersusFemale,
      GunPointOldVersusYoung, Haptics, Herring, InsectEPGRegularTrain, InsectEPGSmallTrain,
      InsectWingbeatSound, Lightning2, Lightning7, MiddlePhalanxOutlineAgeGroup,
      MiddlePhalanxOutlineCorrect, MiddlePhalanxTW, PhalangesOutlinesCorrect, PigAirwayPressure,
      PowerCons, ProximalPhalanxOutlineAgeGroup, ProximalPhalanxOutlineCorrect, ProximalPhalanxTW,
      SmoothSubspace, SwedishLeaf, SyntheticControl, Trace, TwoLeadECG, UWaveGestureLibraryAll,
      Wafer, Worms, WormsTwoClass,
    ]
    uea: [
      BasicMotions, ERing, JapaneseVowels, Libras, NATOPS, PenDigits, RacketSports, StandWalkJump,
    ]
