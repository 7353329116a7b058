# Silva et al., arXiv 2301.02333: six processes of two channels, clustered by their MNetF features.
# Run: netf cluster configs/mnetf.yaml
seed: 0
starts: 50
repetitions: 10

experiment:
  name: mnetf_clustering
  kind: feature_scores
  title: "Clustering MNetF's six processes, beside its authors' scores"
  datasets: [Bivariate]
  simulated:
    Bivariate: {processes: mnetf, n: 100, length: 10000}
  features:
    Intra-layer: [mnetf-intra]
    Inter-layer: [mnetf-inter]
    All-layer: [mnetf-all]
    Relational: [mnetf-relational]
    MNet: [mnetf]
