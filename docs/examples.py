"""Write the invented recordings of own-data.md in the current folder."""

from pathlib import Path

import numpy as np
import pandas as pd

random = np.random.default_rng(0)


def load():
    """A year of an office's hourly load, on the local clock, from a logger that fails at times."""
    hours = pd.date_range("2024-01-01 05:00", "2024-12-31 23:00", freq="h", tz="Europe/Berlin")
    hour, is_weekday = hours.hour.to_numpy(), hours.day_of_week < 5
    is_open = is_weekday & ~hours.strftime("%m-%d").isin(["05-01", "10-03", "12-25", "12-26"])
    is_cooled = is_open & hours.month.isin([6, 7, 8])
    kw = 20 + 30 * is_open * ((hour >= 8) & (hour < 18)) + 3 * np.sin(hour / 24 * 2 * np.pi - 2)
    kw += 35 * is_cooled * np.exp(-(((hour - 15) / 3) ** 2)) + random.normal(0, 1.2, len(hours))
    table = pd.DataFrame({"time": hours.tz_localize(None), "kW": kw.round(1)})
    outages = [*random.choice(len(table), 25), *range(2400, 2450)]
    table.drop(outages).to_csv("load.csv", index=False)


def prices():
    """Two years of closing prices in three sectors. One company is listed in the third month."""
    days = pd.bdate_range("2023-01-02", "2024-12-31", name="Date")
    days = days[~days.strftime("%m-%d").isin(["01-01", "07-04", "12-25"])]
    table, market = pd.DataFrame(index=days), random.normal(0, 0.005, len(days))
    for sector in ("BANK", "OIL", "TECH"):
        shared = market + random.normal(0, 0.012, len(days))
        for number in range(1, 7):
            returns = shared + random.normal(0, 0.007, len(days))
            table[f"{sector}{number}"] = random.uniform(10, 300) * np.cumprod(1 + returns)
    table.loc[:"2023-03-15", "TECH6"] = np.nan
    table.round(2).to_csv("prices.csv")


def motion():
    """Eight takes of each of three activities, from a three-axis accelerometer at 50 Hz."""
    for activity, (pace, force) in {"sit": (0.3, 0.05), "walk": (1.8, 2), "run": (2.8, 6)}.items():
        Path("motion", activity).mkdir(parents=True, exist_ok=True)
        for take in range(1, 9):
            t = np.arange(random.integers(400, 600)) / 50
            phase = 2 * np.pi * pace * random.uniform(0.9, 1.1) * t + random.uniform(0, 6)
            swing = np.stack([np.sin(phase / 2), np.cos(phase), 1.5 * np.sin(phase) ** 3], axis=1)
            axes = force * swing + [0, 0, 9.8] + random.normal(0, 0.3, swing.shape)
            table = pd.DataFrame(axes.round(3), pd.Index(t, name="t"), ["ax", "ay", "az"])
            table.to_csv(f"motion/{activity}/take{take}.csv")


load()
prices()
motion()
