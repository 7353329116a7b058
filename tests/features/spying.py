"""Watch, or change, what a feature set is asked to compute."""

from dataclasses import replace

from netf_cli.features import tsfeatures


def spy_on_tsfeatures(monkeypatch, before=lambda series: None, **changes):
    """The list that the ids of the series go to when they are computed."""
    computed, original = [], tsfeatures.TSFEATURES

    def compute(series, **settings):
        before(series)
        computed.extend(series.ids.tolist())
        return original.compute(series, **settings)

    monkeypatch.setattr(tsfeatures, "TSFEATURES", replace(original, compute=compute, **changes))
    return computed
