"""Small, sound files of every format and layout, by name."""

import gzip
import io
import json
import zipfile
from datetime import datetime
from functools import cache

import numpy as np
import pandas as pd

from tests.io import naive

X = np.random.default_rng(0).normal(size=(4, 6)).round(3)
IDS, LABELS = ["a", "007", "São", "d d"], [1, 2, 1, 2]
LONG, ROWS, COLUMNS = (
    layout(IDS, LABELS, X.tolist())
    for layout in (naive.long_frame, naive.rows_frame, naive.columns_frame)
)
HOURS = pd.date_range("2021-03-27 22:00", periods=6, freq="h", tz="Europe/Lisbon")
DATED = LONG.assign(t=HOURS.append([HOURS] * 3), other=X.ravel()[::-1])
LISTS = pd.DataFrame({"id": IDS, "label": LABELS, "values": X.tolist()})

TEXTS = {
    "titled.csv": "Sales\n\n# shop 1\ndate;clock;price;n\n;;EUR;pcs\n"
    + "".join(f"0{day}.01.2020;10:30;{day * 7 % 5},5;{day * 3 % 7}\n" for day in range(1, 7))
    + "Total;;20;9\n",
    "timed.ts": "@timeStamps true\n@targetLabel true\n@data\n"
    + "(2020-01,1),(2020-02,?),(2020-03,4):(2020-01,3),(2020-02,2),(2020-03,1):2\n" * 2,
    "spaced.ts": "@equalLength true\n@seriesLength 2\n@classLabel true a b 1:2\n@data\n"
    "1,2:3,4:a b\n5,6:7,8:1:2\n",
    "dated.arff": "@attribute 'a day' date dd/MM/yyyy\n@attribute shop {'a, b',c}\n"
    "@attribute n real\n@data\n"
    + "".join(f"0{d}/01/2020,{shop},{d % 3} % x\n" for shop in ("'a, b'", "c") for d in (1, 2, 3)),
    "bags.arff": "@attribute id string\n@attribute bag relational\n@attribute a1 numeric\n"
    "@attribute a2 numeric\n@end bag\n@attribute class {u,v}\n@data\n"
    "p,'1,2\\n3,4',u\nq,'5,6\\n7,8',v\n",
    "nested.json": json.dumps(
        {
            "n": 1,
            "data": [{"id": "a", "at": {"x": 1}, "points": [{"t": 1, "y": 2}, {"t": 2, "y": 1}]}],
        }
    ),
}


def _bytes_of(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def _workbook(frame, stream):
    with pd.ExcelWriter(stream, engine="xlsxwriter") as writer:
        writer.book.set_properties({"created": datetime(2020, 1, 1)})
        frame.to_excel(writer, index=False)


def _zipped(members, stream):
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


@cache
def sound_files():
    files = {name: text.encode() for name, text in TEXTS.items()}
    for name in ("A_TRAIN", "A_TRAIN.tsv.gz", "A_TRAIN.txt", "a.ts", "a.tsf", "a.arff"):
        files[name] = naive.archive_file(name.removesuffix(".gz"), LABELS, X.tolist())
    files["A_TRAIN.tsv.gz"] = gzip.compress(files["A_TRAIN.tsv.gz"], mtime=0)
    for name, frame in {"long": LONG, "rows": ROWS, "columns": COLUMNS, "dated": DATED}.items():
        files[f"{name}.csv"] = frame.to_csv(index=name == "rows").encode()
        files[f"{name}.parquet"] = frame.to_parquet()
        if name != "dated":
            files[f"{name}.xlsx"] = _bytes_of(lambda stream, one=frame: _workbook(one, stream))
    for orient in ("records", "columns", "index", "split"):
        files[f"{orient}.json"] = COLUMNS.to_json(orient=orient, date_format="iso").encode()
    split = {"A_TRAIN.ts": files["a.ts"], "A_TEST.ts": files["a.ts"]}
    classes = {f"{kind}/{n}.csv": b"date,y\n2020-01,4\n2020-02,1\n" for n, kind in enumerate("uv")}
    return files | {
        "lists.parquet": LISTS.to_parquet(),
        "lists.jsonl": LISTS.to_json(orient="records", lines=True).encode(),
        "long.jsonl": LONG.to_json(orient="records", lines=True).encode(),
        "piped": files["long.csv"],
        "a.npy": _bytes_of(lambda stream: np.save(stream, X)),
        "a.npz": _bytes_of(lambda stream: np.savez(stream, X=X, y=LABELS, ids=IDS, t=range(6))),
        "table.npz": _bytes_of(lambda stream: np.savez(stream, t=range(6), a=X[0], b=X[1, :4])),
        "split.zip": _bytes_of(lambda stream: _zipped(split, stream)),
        "classes.zip": _bytes_of(lambda stream: _zipped(classes, stream)),
    }
